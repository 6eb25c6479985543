/* The PTX grammar. It knows no opcode but call, whose operands have a syntax of their own.
 * Every token carries its span, so there is no location stack. Lists grow in the parser's state
 * rather than on the stack. After an error, recover() decides where reading goes on. */

%require "3.6"
%expect 0
%define api.pure full
%define api.prefix {ptx_yy}
%define api.token.prefix {T_}
%define api.symbol.prefix {SYNTAX_}
%define parse.error custom
%define parse.lac full
%param {struct parser *p}

%code requires {
#include "ast/ast.h"
#include "parse/scanner.h"
}

%code {
#include "base/limits.h"
#include "parse/build.h"
#include "parse/recover.h"

#pragma GCC diagnostic ignored "-Wconversion"

/* The stack never grows, so a job that is aborted leaks nothing. A level of nesting takes at most
 * three entries, and a long chain such as "- - - 1" counts as nesting too. */
#define YYINITDEPTH (4 * MAX_NESTING)
#define YYMAXDEPTH YYINITDEPTH
#define ptx_yyerror(p, message) refuse_nesting(p) /* only a full stack comes here */
#define ptx_yylex(value, p) next_token(p, &(value)->token)

#define LOOKED_AHEAD (yychar != T_PTX_YYEMPTY)
#define CONSUMED (LOOKED_AHEAD ? p->previous.end : p->current.end)
#define FROM(first) ((struct span){(first).span.begin, CONSUMED})

/* A token read ahead is put back, because the scanner may do better with it. */
#define NEXT() start_statement(p, LOOKED_AHEAD), yyclearin
#define RECOVER() recover(p), yyerrok, yyclearin
}

%union {
    struct lexeme token;
    struct operand operand;
    struct datum *datum;
    struct directive *directive;
    struct attribute *attributes;
    uint32_t mark;
}

%token END 0
%token <token> NAME CALL DOTTED INTEGER F32 F64 STRING DWARF FUNCTION_NAME INLINED_AT
%token <token> VERSION TARGET ADDRESS_SIZE FILE LOC SECTION PRAGMA ALIAS ENTRY FUNC
%token <token> CALLPROTOTYPE TARGETS TUNING LINKAGE REG SPACE BANK VECTOR TYPE ALIGN PTR
%token <token> ATTRIBUTE MANAGED UNIFIED STUB HIDDEN LANGUAGE LOCAL_MAXNREG
%token <token> SOURCE_SECTION CODE_BLOCK IR_NAME SOURCE_FILE RAW_TEXT
%token <token> METADATA_SECTION METADATA METADATA_INDEX METADATA_LABEL
%token <token> '(' ')' '[' ']' '{' '}' ';' ',' '@' '_' '='

/* These never fit, and each has its own message. */
%token BAD_NUMBER OPEN_STRING OPEN_COMMENT PREPROCESSOR STRAY
/* These never get here. */
%token COMMENT LINE_MARKER WIDE_SPACE
/* Recovery puts this before a body whose header it skipped. */
%token SKIPPED_HEADER

%right <token> '?' ':'
%left <token> OR
%left <token> AND
%left <token> '|'
%left <token> '^'
%left <token> '&'
%left <token> EQ NE
%left <token> '<' '>' LE GE
%left <token> SHL SHR
%left <token> '+' '-'
%left <token> '*' '/' '%'
%precedence <token> '!' '~'

%type <token> name space modifier selector section_name open
%type <operand> operand first_operand symbol selected sink place address vector element argument
%type <operand> arguments constant expression
%type <directive> directive shared_directive body_directive pragma tuning
%type <directive> code_blocks code_block metadata_nodes metadata local_maxnreg language
%type <attributes> attributes attribute_list attribute
%type <datum> value pointer base reference
%type <mark> mark coordinates

%%

module
    : %empty
    | module item                           { NEXT(); }
    | module error                          { RECOVER(); }
    ;

item
    : directive                             { add_directive(p, $1); }
    | declaration ';'                       { add_declaration(p, CONSUMED); }
    | LINKAGE declaration ';'               { set_linkage(p, $1); add_declaration(p, CONSUMED); }
    | kernel ';'                            { end_prototype(p, CONSUMED); }
    | kernel kernel_directives body
    | function ';'                          { end_prototype(p, CONSUMED); }
    | function                              { if (lacks_open_brace(p)) YYERROR; end_prototype(p, CONSUMED); }
    | function body
    | function function_directives body
    | skipped_header body
    ;

name: NAME | CALL ;

/* Directives */

directive
    : shared_directive
    | VERSION F64                           { $$ = version_directive(p, $1, $2); }
    | ADDRESS_SIZE number                   { $$ = make_directive(p, DIRECTIVE_ADDRESS_SIZE, FROM($1)); }
    | FILE number string file_details       { $$ = make_directive(p, DIRECTIVE_FILE, FROM($1)); }
    | SECTION section_name '{' contents '}' { $$ = section_directive(p, FROM($1), $2); }
    | SOURCE_SECTION '{' code_blocks '}'    { $$ = with_members(p, DIRECTIVE_SOURCE_SECTION, FROM($1), $3); }
    | METADATA_SECTION '{' metadata_nodes '}'  { $$ = with_members(p, DIRECTIVE_METADATA_SECTION, FROM($1), $3); }
    | DWARF                                 { $$ = dwarf_directive(p, $1); }
    ;

shared_directive
    : TARGET words                          { $$ = make_directive(p, DIRECTIVE_TARGET, FROM($1)); }
    | ALIAS word ',' word ';'               { $$ = make_directive(p, DIRECTIVE_ALIAS, FROM($1)); }
    | pragma
    ;

body_directive
    : shared_directive
    | LOC position inlining                 { $$ = location_directive(p, $1.code, FROM($1)); }
    | TARGETS targets ';'                   { $$ = targets_directive(p, $1.code, FROM($1)); }
    | callprototype results '_' parameters tunings ';'  { $$ = end_callprototype(p, $6); }
    ;

pragma: PRAGMA strings ';'                  { $$ = make_directive(p, DIRECTIVE_PRAGMA, FROM($1)); } ;
callprototype: CALLPROTOTYPE                { begin_callprototype(p, $1); } ;

file_details: %empty | ',' long_number | ',' long_number ',' long_number ;
position: number number number ;
inlining: %empty | ',' FUNCTION_NAME inlined_name inlined_offset ',' INLINED_AT position ;

inlined_name
    : word
    | DOTTED                                { push_text(p, $1.span); }
    ;

inlined_offset
    : %empty                                { push_number(p, 0); }
    | '+' long_number
    ;

targets: target | targets ',' target ;

target
    : symbol                                { push_operand(p, $1); }
    | name '<' INTEGER '>'                  { push_target_range(p, $1, $3); }
    ;

numbers: number | numbers ',' number ;
words: word | words ',' word ;
strings: string | strings ',' string ;

number: INTEGER                             { push_number(p, small_integer(p, $1)); } ;
long_number: INTEGER                        { push_number(p, integer_literal(p, $1).bits); } ;
word: name                                  { push_name(p, $1); } ;
string: STRING                              { push_string(p, $1); } ;

/* Debug sections */

section_name: DOTTED ;
contents: %empty | contents content ;

content
    : name ':'                              { write_name(p, DATUM_LABEL, $1); }
    | content_type section_numbers
    | content_type reference                { write_datum(p, $2); }
    ;

content_type: TYPE                          { write_type(p, $1); } ;
section_numbers: section_number | section_numbers ',' section_number ;

section_number
    : INTEGER                               { write_constant(p, section_integer(p, $1)); }
    | '-' INTEGER                           { write_constant(p, fold_unary(p, $1, section_integer(p, $2))); }
    ;

reference
    : name                                  { $$ = name_datum(p, $1); }
    | section_name                          { $$ = name_datum(p, $1); }
    | name '+' INTEGER                      { $$ = with_offset(p, name_datum(p, $1), section_integer(p, $3)); }
    | section_name '+' INTEGER              { $$ = with_offset(p, name_datum(p, $1), section_integer(p, $3)); }
    | name '-' name                         { $$ = difference_datum(p, $1, $3); }
    ;

/* Embedded sources and metadata. Members are linked in reverse. */

code_blocks
    : %empty                                { $$ = NULL; }
    | code_blocks code_block                { $$ = $2; $$->next = $1; }
    ;

code_block
    : CODE_BLOCK '{' IR_NAME string SOURCE_FILE number raw_text '}'
                                            { $$ = make_directive(p, DIRECTIVE_CODE_BLOCK, FROM($1)); }
    ;

raw_text: RAW_TEXT                          { push_raw_text(p, $1); } ;

metadata_nodes
    : %empty                                { $$ = NULL; }
    | metadata_nodes metadata               { $$ = $2; $$->next = $1; }
    ;

metadata
    : METADATA number '{' string ',' metadata_values '}'
                                            { $$ = make_directive(p, DIRECTIVE_METADATA, FROM($1)); }
    ;

metadata_values: metadata_value | metadata_values ',' metadata_value ;

metadata_value
    : string
    | TYPE INTEGER                          { push_metadata_number(p, $1, $2); }
    | METADATA_INDEX INTEGER                { push_metadata_index(p, $1, $2); }
    | METADATA_LABEL STRING                 { push_metadata_label(p, $1, $2); }
    ;

/* Declarations */

declaration: declared_type variables ;

declared_type
    : qualifiers TYPE                       { set_type(p, $2, $2); }
    | qualifiers VECTOR TYPE                { set_type(p, $2, $3); }
    ;

qualifiers
    : %empty                                { begin_declaration(p); }
    | qualifiers space                      { set_space(p, $2); }
    | qualifiers BANK                       { set_bank(p, $2); }
    | qualifiers ALIGN INTEGER              { set_align(p, $3); }
    | qualifiers attributes                 { add_attributes(p, $2); }
    ;

space: REG | SPACE ;
attributes: ATTRIBUTE '(' attribute_list ')'  { $$ = in_source_order($3); } ;

attribute_list
    : attribute
    | attribute_list ',' attribute          { $$ = $3; $$->next = $1; }
    ;

attribute
    : MANAGED                               { $$ = plain_attribute(p, ATTRIBUTE_MANAGED, $1); }
    | UNIFIED '(' INTEGER ',' INTEGER ')'   { $$ = unified_attribute(p, $1, $3, $5, $6); }
    ;

variables: variable | variables ',' variable ;

variable
    : variable_name '<' INTEGER '>'         { set_range(p, $3); }
    | shaped_name
    | shaped_name '=' initializer           { set_initializer(p); }
    ;

variable_name: name                         { add_variable(p, $1); } ;
shaped_name: variable_name dimensions       { set_dimensions(p); } ;
dimensions: %empty | first_dimension more_dimensions ;
more_dimensions: %empty | more_dimensions '[' long_number ']' ;

first_dimension
    : '[' long_number ']'
    | '[' ']'                               { push_number(p, 0); }
    ;

initializer
    : value                                 { write_datum(p, $1); }
    | open_list close_list
    | open_list members close_list
    ;

open_list: '{'                              { open_list(p, $1); } ;
close_list: '}'                             { close_list(p, $1); } ;
members: member | members member_comma member ;
member_comma: ','                           { if (!LOOKED_AHEAD) write_plain_numbers(p); } ;

member
    : initializer
    | field name                            { write_name(p, DATUM_NAME, $2); }
    | field constant                        { write_constant(p, $2); }
    ;

field: name '='                             { write_name(p, DATUM_FIELD, $1); } ;

value
    : pointer
    | constant                              { $$ = constant_datum(p, $1); }
    | INTEGER '(' pointer ')'               { $$ = with_mask(p, $3, $1, $4); }
    | INTEGER '(' constant ')'              { $$ = with_mask(p, constant_datum(p, integral(p, $3)), $1, $4); }
    ;

pointer
    : base
    | base '+' constant                     { $$ = with_offset(p, $1, $3); }
    ;

base
    : name                                  { $$ = name_datum(p, $1); }
    | name '(' name ')'                     { $$ = generic_datum(p, $1, $3, $4); }
    ;

/* Functions */

kernel: kernel_keyword function_name parameters ;
function: function_keyword function_attributes results function_name parameters tunings ;

kernel_keyword
    : ENTRY                                 { begin_function(p, $1, true); }
    | LINKAGE ENTRY                         { begin_function(p, $1, true); }
    ;

function_keyword
    : FUNC                                  { begin_function(p, $1, false); }
    | LINKAGE FUNC                          { begin_function(p, $1, false); }
    ;

function_attributes
    : %empty
    | attributes                            { p->header->attributes = $1; }
    | ATTRIBUTE '(' STUB ')'                { p->header->attributes = plain_attribute(p, ATTRIBUTE_STUB, $3); }
    ;

function_name: name                         { name_function(p, $1); } ;
skipped_header: SKIPPED_HEADER              { begin_skipped_function(p); } ;

results
    : %empty
    | parameter_list                        { end_results(p); }
    ;

parameters: %empty | parameter_list ;
parameter_list: '(' ')' | '(' some_parameters ')' ;
some_parameters: parameter | some_parameters ',' parameter ;

parameter
    : plain_parameter
    | HIDDEN plain_parameter                { set_hidden(p, $1); }
    ;

plain_parameter
    : declared_type pointee parameter_name                  { add_parameter(p, CONSUMED); }
    | declared_type pointee parameter_name first_dimension  { add_parameter(p, CONSUMED); }
    ;

parameter_name
    : name                                  { add_variable(p, $1); }
    | '_'                                   { add_variable(p, $1); }
    ;

pointee: pointee_kind | pointee_kind ALIGN INTEGER  { set_pointee_align(p, $2, $3); } ;

pointee_kind
    : %empty
    | PTR                                   { set_pointee(p, $1, $1, SPACE_NONE, TYPE_NONE); }
    | PTR SPACE                             { set_pointee(p, $1, $2, $2.code, TYPE_NONE); }
    | PTR TYPE                              { set_pointee(p, $1, $2, SPACE_NONE, $2.code); }
    ;

tunings
    : %empty
    | tunings tuning                        { add_tuning(p, $2); }
    ;

kernel_directives
    : %empty
    | kernel_directives tuning              { add_tuning(p, $2); }
    | kernel_directives pragma              { add_tuning(p, $2); }
    | kernel_directives local_maxnreg       { add_tuning(p, $2); }
    | kernel_directives language            { add_tuning(p, $2); }
    ;

function_directives
    : local_maxnreg                         { add_tuning(p, $1); }
    | language                              { add_tuning(p, $1); }
    | local_maxnreg language                { add_tuning(p, $1); add_tuning(p, $2); }
    ;

local_maxnreg: LOCAL_MAXNREG number         { $$ = make_directive(p, DIRECTIVE_LOCAL_MAXNREG, FROM($1)); } ;
language: LANGUAGE languages                { $$ = make_directive(p, DIRECTIVE_LANGUAGE, FROM($1)); } ;
languages: one_language | languages ',' one_language ;

one_language
    : number
    | STRING                                { push_language(p, $1); }
    ;

tuning
    : TUNING                                { $$ = make_directive(p, $1.code, FROM($1)); }
    | TUNING numbers                        { $$ = make_directive(p, $1.code, FROM($1)); }
    ;

body: open_body statements '}'              { end_body(p, $3); } ;
open_body: '{'                              { begin_body(p, $1); } ;

/* Statements */

statements
    : %empty                                { NEXT(); }
    | statements statement                  { NEXT(); }
    | statements error                      { RECOVER(); }
    ;

statement
    : instruction ';'                       { add_instruction(p, $2.span.end); }
    | guard instruction ';'                 { add_instruction(p, $3.span.end); }
    | name ':'                              { add_label(p, name_of(p, $1.span), span_of($1, $2)); }
    | declaration ';'                       { add_declaration(p, CONSUMED); }
    | body_directive                        { add_directive(p, $1); }
    | function ';'                          { end_prototype(p, CONSUMED); }
    | open_scope statements '}'             { close_scope(p, $3); }
    ;

open_scope: '{'                             { open_scope(p, $1); } ;

guard
    : '@' symbol                            { set_guard(p, $2); }
    | '@' '!' symbol                        { set_guard(p, with_prefix($2, $3, OPERAND_NOT)); }
    ;

instruction: mnemonic | mnemonic operands | call call_operands ;

mnemonic: opcode modifiers                  { end_mnemonic(p); } ;
call: call_opcode modifiers                 { end_mnemonic(p); } ;
opcode: NAME                                { begin_mnemonic(p, $1); } ;
call_opcode: CALL                           { begin_mnemonic(p, $1); } ;

modifiers
    : %empty
    | modifiers modifier                    { add_modifier(p, $2); }
    ;

modifier: DOTTED | TYPE | SPACE | BANK | VECTOR | LINKAGE | ALIAS | UNIFIED ;

operands
    : first_operand                         { push_operand(p, $1); }
    | operands ',' operand                  { push_operand(p, $3); }
    ;

first_operand
    : operand
    | symbol '|' symbol                     { $$ = pair_operand(p, OPERAND_PAIR, $1, $3); }
    | symbol '|' sink                       { $$ = pair_operand(p, OPERAND_PAIR, $1, $3); }
    | sink '|' symbol                       { $$ = pair_operand(p, OPERAND_PAIR, $1, $3); }
    | vector '|' symbol                     { $$ = pair_operand(p, OPERAND_PAIR, $1, $3); }
    ;

operand
    : element
    | vector
    | address
    | address UNIFIED                       { $$ = with_suffix($1, $2, OPERAND_UNIFIED); }
    | '[' symbol ',' coordinates ']'        { $$ = tuple_operand(p, $2, $4, span_of($1, $5)); }
    | symbol '+' constant                   { $$ = offset_operand(p, $1, $3); }
    | '!' symbol                            { $$ = with_prefix($1, $2, OPERAND_NOT); }
    | '-' selected                          { $$ = with_prefix($1, $2, OPERAND_NEGATED); }
    ;

element: selected | constant | sink ;

selected
    : symbol
    | symbol selector                       { $$ = with_selector(p, $1, $2); }
    ;

selector: DOTTED | TYPE /* .b1 selects a byte */ ;
symbol: name                                { $$ = name_operand(p, $1); } ;
sink: '_'                                   { $$ = (struct operand){.kind = OPERAND_SINK, .span = $1.span}; } ;

address
    : '[' place ']'                         { $$ = address_operand($1, $2, $3); }
    | symbol '[' place ']'                  { $$ = with_suffix(pair_operand(p, OPERAND_ELEMENT, $1, $3), $4, 0); }
    ;

place
    : symbol
    | symbol '+' constant                   { $$ = offset_operand(p, $1, $3); }
    | constant                              { $$ = integral(p, $1); }
    ;

coordinates: mark tuple_items               { $$ = $1; } ;
tuple_items: tuple_item | tuple_items ',' tuple_item ;

tuple_item
    : pushed_symbol
    | vector                                { push_operand(p, $1); }
    ;

vector: '{' mark elements '}'               { $$ = group_operand(p, OPERAND_VECTOR, $2, span_of($1, $4)); } ;

elements
    : element                               { push_operand(p, $1); }
    | elements ',' element                  { push_operand(p, $3); }
    ;

call_operands: callee | pushed_arguments ',' callee ;

callee
    : pushed_symbol
    | pushed_symbol ',' pushed_symbol
    | pushed_symbol ',' pushed_arguments
    | pushed_symbol ',' pushed_arguments ',' pushed_symbol
    ;

pushed_symbol: symbol                       { push_operand(p, $1); } ;
pushed_arguments: arguments                 { push_operand(p, $1); } ;

arguments
    : '(' mark ')'                          { $$ = group_operand(p, OPERAND_LIST, $2, span_of($1, $3)); }
    | '(' mark some_arguments ')'           { $$ = group_operand(p, OPERAND_LIST, $2, span_of($1, $4)); }
    ;

some_arguments
    : argument                              { push_operand(p, $1); }
    | some_arguments ',' argument           { push_operand(p, $3); }
    ;

argument: symbol | constant | sink ;
mark: %empty                                { $$ = p->operands.count; } ;

/* Constant expressions. A 0f literal takes part in one only inside its own parentheses. */

constant
    : expression
    | F32                                   { $$ = float_literal(p, $1); }
    ;

open: '('                                   { nest(p); $$ = $1; } ;

expression
    : INTEGER                               { $$ = integer_literal(p, $1); }
    | F64                                   { $$ = float_literal(p, $1); }
    | open constant ')'                     { $$ = parenthesized(p, $1, $2, $3); }
    | open TYPE ')' expression %prec '!'    { $$ = fold_cast(p, $1, $2, $4); }
    | '+' expression %prec '!'              { $$ = fold_unary(p, $1, $2); }
    | '-' expression %prec '!'              { $$ = fold_unary(p, $1, $2); }
    | '!' expression                        { $$ = fold_unary(p, $1, $2); }
    | '~' expression                        { $$ = fold_unary(p, $1, $2); }
    | expression '*' expression             { $$ = fold_binary(p, $1, '*', $3); }
    | expression '/' expression             { $$ = fold_binary(p, $1, '/', $3); }
    | expression '%' expression             { $$ = fold_binary(p, $1, '%', $3); }
    | expression '+' expression             { $$ = fold_binary(p, $1, '+', $3); }
    | expression '-' expression             { $$ = fold_binary(p, $1, '-', $3); }
    | expression SHL expression             { $$ = fold_binary(p, $1, T_SHL, $3); }
    | expression SHR expression             { $$ = fold_binary(p, $1, T_SHR, $3); }
    | expression '<' expression             { $$ = fold_binary(p, $1, '<', $3); }
    | expression '>' expression             { $$ = fold_binary(p, $1, '>', $3); }
    | expression LE expression              { $$ = fold_binary(p, $1, T_LE, $3); }
    | expression GE expression              { $$ = fold_binary(p, $1, T_GE, $3); }
    | expression EQ expression              { $$ = fold_binary(p, $1, T_EQ, $3); }
    | expression NE expression              { $$ = fold_binary(p, $1, T_NE, $3); }
    | expression '&' expression             { $$ = fold_binary(p, $1, '&', $3); }
    | expression '^' expression             { $$ = fold_binary(p, $1, '^', $3); }
    | expression '|' expression             { $$ = fold_binary(p, $1, '|', $3); }
    | expression AND expression             { $$ = fold_binary(p, $1, T_AND, $3); }
    | expression OR expression              { $$ = fold_binary(p, $1, T_OR, $3); }
    | expression '?' expression ':' expression  { $$ = fold_choice(p, $1, $3, $5); }
    ;

%%

static int yyreport_syntax_error(const yypcontext_t *context, struct parser *p)
{
    yysymbol_kind_t symbols[YYNTOKENS];
    int count = yypcontext_expected_tokens(context, symbols, YYNTOKENS);
    bool fits[YYNTOKENS] = {false};
    for (int i = 0; i < count; i++)
        fits[symbols[i]] = true;
    for (int token = 0; token < TOKEN_LIMIT; token++)
        p->expected[token] = fits[YYTRANSLATE(token)];
    return 0;
}
