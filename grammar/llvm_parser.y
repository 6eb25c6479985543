/* The subset of LLVM IR that gen compiles, in today's spelling and in that of 2011.
 *
 * Each operand pushes itself on the reader's stack, and a list's value is how many it pushed. */
%require "3.6"
%expect 0
%define api.prefix {llvm_}
%define api.token.prefix {LLVM_}
%define api.pure full
%define api.value.type {union llvm_semantic}
%define api.location.type {struct span}
%define parse.error custom
%define parse.lac full
%locations
%param {void *scanner}
%parse-param {struct reader *reader}

%code requires {
#include "gen/llvm/reader.h"

union llvm_semantic {
    uint32_t atom, count;
    unsigned bits;
    uint64_t number;
    enum space space;
    const struct keyword *word;
    struct ir_type *type;
    struct ir_value value;
    struct ir_attributes attributes;
    struct ir_instruction instruction;
    struct ir_global *global;
};
}

%code provides {
int llvm_lex(union llvm_semantic *value, struct span *span, void *scanner);
}

%code {
#define CONTEXT (reader->context)

/* An error jumps out of the parser, so its stacks must never move to the heap. */
#define YYMAXDEPTH (6 * MAX_IR_NESTING)
#define YYINITDEPTH YYMAXDEPTH

/* An action's errors point at the text of its rule. */
#define YYLLOC_DEFAULT(whole, parts, count)                                                        \
    (CONTEXT->span = (whole) = (struct span){                                                      \
         (count) ? YYRHSLOC(parts, 1).begin : YYRHSLOC(parts, 0).end, YYRHSLOC(parts, count).end})

#define VALUE(...) ((struct ir_value){.kind = __VA_ARGS__})
#define TAKE(word, opcode, count, type) take_instruction(reader, word, opcode, count, type)

static struct ir_instruction flagged(struct ir_instruction instruction,
                                     struct ir_attributes attributes, unsigned flags)
{
    instruction.attributes = attributes;
    instruction.attributes.flags |= flags;
    return instruction;
}

static void llvm_error(const struct span *span, void *scanner, struct reader *reader,
                       const char *message);
}

%token <atom> LOCAL "a local name" GLOBAL "a global name" NODE "a metadata node" LABEL "a label"
%token <atom> LOCAL_DEFINITION "'%name ='" GLOBAL_DEFINITION "'@name ='" NODE_DEFINITION "'!name ='"
%token <atom> GROUP "an attribute group" STRING "a string" BYTES "an array of characters"
%token <value> NUMBER "an integer" FLOAT "a floating-point number"
%token <type> INTEGER_TYPE "a type"
%token <space> STAR "'*'" ADDRSPACE "'addrspace'"
%token <number> ALIGNMENT "', align'"
%token <word> DEFINE "'define'" DECLARE "'declare'" ATTRIBUTES "'attributes'" TARGET "'target'"
%token <word> SOURCE_FILENAME TRIPLE "'triple'" DATALAYOUT "'datalayout'" TYPE "'type'"
%token <word> VARIABLE "'global' or 'constant'" METADATA DISTINCT VOID PTR LABEL_TYPE "'label'"
%token <word> OPAQUE TIMES "'x'" REAL_TYPE BOOLEAN "'true' or 'false'" NULL BLANK SPLAT TO "'to'"
%token <word> BINARY "an operation" FNEG CAST COMPARE PLAIN EXTRACTVALUE INSERTVALUE PHI
%token <word> CALL "'call'" TAIL ALLOCA LOAD "'load'" STORE "'store'" GETELEMENTPTR ATOMICRMW
%token <word> CMPXCHG FENCE BR SWITCH RET UNREACHABLE PREDICATE "a predicate" UPDATE VOLATILE
%token <word> SYNCSCOPE "'syncscope'" ORDERING "an ordering" ALIGN ATTRIBUTE TYPED_ATTRIBUTE
%token DEBUG_NODE ELLIPSIS

%type <type> type result_type
%type <value> value metadata element
%type <attributes> attributes placement ordering
%type <instruction> instruction operation memory call indexing terminator
%type <global> header variable
%type <count> types type_list operands operand_list parameters parameter_list arguments
%type <count> argument_list elements element_list indices incoming cases
%type <number> count alignment
%type <bits> flags access predicate bundles
%type <word> update

%%

module
    : %empty
    | module entity
    ;

entity
    : SOURCE_FILENAME '=' STRING
    | TARGET TRIPLE '=' STRING                  { check_triple(reader, $4); }
    | TARGET DATALAYOUT '=' STRING              { check_layout(reader, $4); }
    | LOCAL_DEFINITION TYPE type                { ir_add_type(reader, $1, $3); }
    | LOCAL_DEFINITION TYPE OPAQUE
    | ATTRIBUTES GROUP '=' '{' attributes '}'   { ir_add_group(reader, $2, $5); }
    | NODE_DEFINITION metadata                  { ir_add_node(reader, $1, $2); }
    | NODE_DEFINITION METADATA metadata         { ir_add_node(reader, $1, $3); }
    | variable alignment
        { $1->attributes.align = $2; ir_add_global(reader, *$1); }
    | DECLARE header                            { ir_add_global(reader, *$2); }
    | DEFINE header '{' { ir_begin_body(reader, $2); } body '}'
        { CONTEXT->span = @6; ir_end_body(reader, $2); ir_add_global(reader, *$2); }
    ;

variable
    : GLOBAL_DEFINITION placement VARIABLE type
        {
            $$ = ARENA_NEW(&CONTEXT->unit->arena, struct ir_global);
            *$$ = (struct ir_global){.name = $1, .span = @1, .type = $4, .attributes = $2};
            $$->attributes.flags |= $3->value;
        }
    | GLOBAL_DEFINITION placement VARIABLE operand
        {
            $$ = ARENA_NEW(&CONTEXT->unit->arena, struct ir_global);
            *$$ = (struct ir_global){.name = $1, .span = @1, .is_defined = true, .attributes = $2,
                                     .initializer = *ir_take(reader, 1).items};
            $$->type = $$->initializer.type;
            $$->attributes.flags |= $3->value;
        }
    ;

header
    : attributes result_type GLOBAL '(' parameters ')' attributes
        {
            $$ = ARENA_NEW(&CONTEXT->unit->arena, struct ir_global);
            *$$ = (struct ir_global){.name = $3, .span = @3, .is_function = true, .type = $2,
                                     .attributes = $7, .result_attributes = $1,
                                     .parameters = ir_take(reader, $5)};
            $$->attributes.flags |= $1.flags;
        }
    ;

parameters
    : %empty                            { $$ = 0; }
    | parameter_list
    ;

parameter_list
    : parameter                         { $$ = 1; }
    | parameter_list ',' parameter      { $$ = $1 + 1; }
    ;

parameter
    : type attributes
        { ir_push(reader, VALUE(IR_LOCAL), $1, @$); ir_attach(reader, $2); }
    | type attributes LOCAL
        { ir_push(reader, VALUE(IR_LOCAL, .name = $3), $1, @$); ir_attach(reader, $2); }
    | METADATA
        {
            ir_push(reader, VALUE(IR_LOCAL), sizeless_type(CONTEXT, IR_OPAQUE, "metadata"), @$);
            ir_attach(reader, (struct ir_attributes){0});
        }
    | ELLIPSIS                          { unsupported(CONTEXT, "a variadic function"); }
    ;

placement
    : attributes
    | attributes ADDRSPACE flags        { $$ = $1; $$.space = $2; }
    ;

flags
    : %empty                            { $$ = 0; }
    | flags ATTRIBUTE                   { $$ = $1 | $2->value; }
    ;

/* Linkage and calling conventions are attributes too. */
attributes
    : %empty                                    { $$ = (struct ir_attributes){0}; }
    | attributes ATTRIBUTE                      { $$ = $1; $$.flags |= $2->value; }
    | attributes TYPED_ATTRIBUTE                { $$ = $1; $$.flags |= $2->value; }
    | attributes TYPED_ATTRIBUTE '(' type ')'
        { $$ = $1; $$.flags |= $2->value; $$.byval = $2->value ? $4 : $1.byval; }
    | attributes ALIGN count                    { $$ = $1; $$.align = read_alignment(reader, $3); }
    | attributes GROUP                          { $$ = with_setting(reader, $1, $2, 0, @2); }
    | attributes STRING
        { $$ = with_setting(reader, $1, $2, read_name(reader, "", 0), @2); }
    | attributes STRING '=' STRING              { $$ = with_setting(reader, $1, $2, $4, @2); }
    ;

alignment
    : %empty                            { $$ = 0; }
    | ALIGNMENT
    ;

count
    : NUMBER                            { $$ = read_count(reader, $1); }
    ;

type
    : INTEGER_TYPE
    | REAL_TYPE                         { $$ = real_type(CONTEXT, (enum type)$1->value); }
    | PTR                               { $$ = pointer_type(CONTEXT, SPACE_NONE, NULL); }
    | PTR ADDRSPACE                     { $$ = pointer_type(CONTEXT, $2, NULL); }
    | type STAR                         { $$ = pointer_type(CONTEXT, $2, $1); }
    | LOCAL                             { $$ = named_type(reader, $1); }
    | '<' count TIMES type '>'          { $$ = vector_type(CONTEXT, $2, $4); }
    | '[' count TIMES type ']'          { $$ = array_type(CONTEXT, $2, $4); }
    | '{' types '}'                     { $$ = take_struct(reader, $2, false); }
    | '<' '{' types '}' '>'             { $$ = take_struct(reader, $3, true); }
    | type '(' parameters ')'           { $$ = take_function_type(reader, $1, $3); }
    | VOID '(' parameters ')'
        { $$ = take_function_type(reader, sizeless_type(CONTEXT, IR_VOID, "void"), $3); }
    ;

result_type
    : type
    | VOID                              { $$ = sizeless_type(CONTEXT, IR_VOID, "void"); }
    ;

types
    : %empty                            { $$ = 0; }
    | type_list
    ;

type_list
    : type                              { ir_push(reader, VALUE(IR_ZERO), $1, @1); $$ = 1; }
    | type_list ',' type                { ir_push(reader, VALUE(IR_ZERO), $3, @3); $$ = $1 + 1; }
    ;

value
    : NUMBER
    | FLOAT
    | LOCAL                             { $$ = VALUE(IR_LOCAL, .name = $1); }
    | GLOBAL                            { $$ = VALUE(IR_GLOBAL, .name = $1); }
    | BYTES                             { $$ = VALUE(IR_STRING, .name = $1); }
    | BOOLEAN                           { $$ = VALUE(IR_NUMBER, .bits = {$1->value}); }
    | NULL                              { $$ = VALUE(IR_ZERO); }
    | BLANK                             { $$ = VALUE((enum ir_value_kind)$1->value); }
    | SPLAT '(' operand ')'             { $$ = VALUE(IR_SPLAT, .list = ir_take(reader, 1)); }
    | '<' operand_list '>'              { $$ = VALUE(IR_AGGREGATE, .list = ir_take(reader, $2)); }
    | '[' operands ']'                  { $$ = VALUE(IR_AGGREGATE, .list = ir_take(reader, $2)); }
    | '{' operands '}'                  { $$ = VALUE(IR_AGGREGATE, .list = ir_take(reader, $2)); }
    | '<' '{' operand_list '}' '>'      { $$ = VALUE(IR_AGGREGATE, .list = ir_take(reader, $3)); }
    | CAST '(' operand TO type ')'      { $$ = as_expression(reader, TAKE($1, IR_CAST, 1, $5)); }
    | BINARY flags '(' operand ',' operand ')'
        { $$ = as_expression(reader, TAKE($1, IR_ARITHMETIC, 2, NULL)); }
    | GETELEMENTPTR flags '(' indexing ')'
        { $4.spelling = $1->text; $$ = as_expression(reader, $4); }
    ;

operand
    : type value                        { ir_push(reader, $2, $1, @2); }
    ;

operands
    : %empty                            { $$ = 0; }
    | operand_list
    ;

operand_list
    : operand                           { $$ = 1; }
    | operand_list ',' operand          { $$ = $1 + 1; }
    ;

metadata
    : NODE                              { $$ = VALUE(IR_NODE, .name = $1); }
    | DEBUG_NODE                        { $$ = VALUE(IR_UNDEFINED); }
    | '!' STRING                        { $$ = VALUE(IR_STRING, .name = $2); }
    | '!' '{' elements '}'              { $$ = VALUE(IR_TUPLE, .list = ir_take(reader, $3)); }
    | DISTINCT metadata                 { $$ = $2; }
    ;

elements
    : %empty                            { $$ = 0; }
    | element_list
    ;

element_list
    : element                           { ir_push(reader, $1, NULL, @1); $$ = 1; }
    | element_list ',' element          { ir_push(reader, $3, NULL, @3); $$ = $1 + 1; }
    ;

element
    : metadata
    | METADATA metadata                 { $$ = $2; }
    | NULL                              { $$ = VALUE(IR_ZERO); }
    | type value                        { $$ = $2; }
    ;

body
    : %empty
    | body LABEL                        { CONTEXT->span = @2; ir_add_label(reader, $2, @2); }
    | body instruction
        { CONTEXT->span = @2; ir_add_instruction(reader, 0, $2, @2); }
    | body LOCAL_DEFINITION instruction
        { CONTEXT->span = @3; ir_add_instruction(reader, $2, $3, @3); }
    ;

instruction
    : operation
    | terminator
    | memory alignment                  { $$ = $1; $$.attributes.align = $2; }
    | VOLATILE memory alignment
        { $$ = flagged($2, $2.attributes, IR_VOLATILE); $$.attributes.align = $3; }
    | call
    | TAIL call                         { $$ = $2; }
    ;

operation
    : BINARY flags pair                 { $$ = TAKE($1, IR_ARITHMETIC, 2, NULL); }
    | FNEG flags operand                { $$ = TAKE($1, IR_ARITHMETIC, 1, NULL); }
    | CAST flags operand TO type        { $$ = TAKE($1, IR_CAST, 1, $5); }
    | COMPARE flags predicate pair
        { $$ = TAKE($1, (enum ir_opcode)$1->value, 2, NULL); $$.comparison = $3; }
    | PLAIN flags operand_list          { $$ = TAKE($1, (enum ir_opcode)$1->value, $3, NULL); }
    | EXTRACTVALUE operand indices      { $$ = TAKE($1, IR_EXTRACTVALUE, 1 + $3, NULL); }
    | INSERTVALUE operand ',' operand indices
        { $$ = TAKE($1, IR_INSERTVALUE, 2 + $5, NULL); }
    | PHI flags type incoming
        {
            $$ = TAKE($1, IR_PHI, $4, $3);
            for (uint32_t i = 0; i < $4; i += 2)
                $$.operands.items[i].type = $3;
        }
    | GETELEMENTPTR flags indexing      { $$ = $3; $$.spelling = $1->text; }
    ;

pair
    : type value ',' value
        { ir_push(reader, $2, $1, @2); ir_push(reader, $4, $1, @4); }
    ;

predicate
    : PREDICATE                         { $$ = $1->value; }
    | BOOLEAN                           { $$ = IN_FCMP | $1->value * (IF_ORDERED | IF_UNORDERED); }
    ;

indices
    : ',' NUMBER                        { ir_push(reader, $2, NULL, @2); $$ = 1; }
    | indices ',' NUMBER                { ir_push(reader, $3, NULL, @3); $$ = $1 + 1; }
    ;

incoming
    : edge                              { $$ = 2; }
    | incoming ',' edge                 { $$ = $1 + 2; }
    ;

edge
    : '[' value ',' LOCAL ']'
        { ir_push(reader, $2, NULL, @2); ir_push(reader, VALUE(IR_LOCAL, .name = $4), NULL, @4); }
    ;

indexing
    : type ',' operand_list
        { $$ = TAKE(&(struct keyword){0}, IR_GETELEMENTPTR, $3, $1); }
    | operand_list
        { $$ = TAKE(&(struct keyword){0}, IR_GETELEMENTPTR, $1, pointee_of(reader, $1)); }
    ;

memory
    : ALLOCA type                       { $$ = TAKE($1, IR_ALLOCA, 0, $2); }
    | ALLOCA type ',' operand           { $$ = TAKE($1, IR_ALLOCA, 1, $2); }
    | LOAD access type ',' operand ordering
        { $$ = flagged(TAKE($1, IR_LOAD, 1, $3), $6, $2); }
    | LOAD access operand ordering
        { $$ = flagged(TAKE($1, IR_LOAD, 1, pointee_of(reader, 1)), $4, $2); }
    | STORE access operand ',' operand ordering
        { $$ = flagged(TAKE($1, IR_STORE, 2, NULL), $6, $2); }
    | ATOMICRMW access update operand ',' operand ordering
        { $$ = flagged(TAKE($3, IR_ATOMICRMW, 2, NULL), $7, $2); }
    | CMPXCHG access operand ',' operand ',' operand ordering
        { $$ = flagged(TAKE($1, IR_CMPXCHG, 3, NULL), $8, $2); }
    | FENCE ordering                    { $$ = flagged(TAKE($1, IR_FENCE, 0, NULL), $2, 0); }
    ;

access
    : flags
    | flags VOLATILE                    { $$ = $1 | IR_VOLATILE; }
    ;

update
    : BINARY
    | UPDATE
    ;

/* cmpxchg has two orderings, and gets the stronger. */
ordering
    : %empty                                { $$ = (struct ir_attributes){0}; }
    | SYNCSCOPE '(' STRING ')'              { $$ = (struct ir_attributes){.scope = $3}; }
    | ordering ORDERING                     { $$ = $1; $$.flags |= IR_ATOMIC | $2->value; }
    ;

call
    : CALL attributes result_type callee '(' arguments ')' attributes bundles
        { $$ = flagged(TAKE($1, IR_CALL, 1 + $6, $3), $8, $2.flags | $9); }
    ;

callee
    : value                             { ir_push(reader, $1, NULL, @1); }
    ;

arguments
    : %empty                            { $$ = 0; }
    | argument_list
    ;

argument_list
    : argument                          { $$ = 1; }
    | argument_list ',' argument        { $$ = $1 + 1; }
    ;

argument
    : type attributes value             { ir_push(reader, $3, $1, @3); ir_attach(reader, $2); }
    | METADATA element
        {
            ir_push(reader, VALUE(IR_UNDEFINED), sizeless_type(CONTEXT, IR_OPAQUE, "metadata"), @$);
            ir_attach(reader, (struct ir_attributes){0});
        }
    ;

bundles
    : %empty                            { $$ = 0; }
    | '[' bundle_list ']'               { $$ = IR_BUNDLES; }
    ;

bundle_list
    : STRING '(' operands ')'                   { ir_take(reader, $3); }
    | bundle_list ',' STRING '(' operands ')'   { ir_take(reader, $5); }
    ;

terminator
    : RET VOID                                      { $$ = TAKE($1, IR_RET, 0, NULL); }
    | RET operand                                   { $$ = TAKE($1, IR_RET, 1, NULL); }
    | BR target                                     { $$ = TAKE($1, IR_BR, 1, NULL); }
    | BR operand ',' target ',' target              { $$ = TAKE($1, IR_BR, 3, NULL); }
    | SWITCH operand ',' target '[' cases ']'       { $$ = TAKE($1, IR_SWITCH, 2 + $6, NULL); }
    | UNREACHABLE                                   { $$ = TAKE($1, IR_UNREACHABLE, 0, NULL); }
    ;

target
    : LABEL_TYPE LOCAL                  { ir_push(reader, VALUE(IR_LOCAL, .name = $2), NULL, @2); }
    ;

cases
    : %empty                            { $$ = 0; }
    | cases operand ',' target          { $$ = $1 + 2; }
    ;

%%

/* Bison calls this only when its stack is full. */
static void llvm_error(const struct span *span, void *scanner, struct reader *reader,
                       const char *message)
{
    (void)scanner;
    (void)message;
    CONTEXT->span = *span;
    unsupported(CONTEXT, "text nested more than %d deep", MAX_IR_NESTING);
}

/* Names what could have come next: the first landmark that fits, or else the few tokens that do. */
static const char *expectation(const yypcontext_t *state, struct reader *reader)
{
    static const struct {
        yysymbol_kind_t token;
        const char *name;
    } landmarks[] = {
        {YYSYMBOL_FLOAT, "a value"},      {YYSYMBOL_INTEGER_TYPE, "a type"},
        {YYSYMBOL_RET, "an instruction"}, {YYSYMBOL_DEFINE, "a definition or a declaration"},
        {YYSYMBOL_NODE, "metadata"},      {YYSYMBOL_PREDICATE, "a predicate"},
    };
    yysymbol_kind_t tokens[YYNTOKENS];
    int count = yypcontext_expected_tokens(state, tokens, YYNTOKENS);
    for (size_t i = 0; i < COUNT_OF(landmarks); i++)
        for (int k = 0; k < count; k++)
            if (tokens[k] == landmarks[i].token)
                return landmarks[i].name;
    const char *text = "";
    for (int k = 0; k < count; k++) {
        const char *name = yysymbol_name(tokens[k]);
        if (*name < 'A' || *name > 'Z')
            text = SPELL(CONTEXT, "%s%s%s", text, *text ? " or " : "", name);
    }
    return text;
}

static int yyreport_syntax_error(const yypcontext_t *state, void *scanner, struct reader *reader)
{
    (void)scanner;
    struct span span = CONTEXT->span = *yypcontext_location(state);
    const char *expected = expectation(state, reader);
    if (yypcontext_token(state) == YYSYMBOL_YYEOF)
        invalid(CONTEXT, "expected %s, but the file ends", expected);
    uint32_t length = span.end - span.begin;
    invalid(CONTEXT, "expected %s, but found '%.*s'", expected, length < 40 ? (int)length : 40,
            CONTEXT->unit->source.text + span.begin);
}
