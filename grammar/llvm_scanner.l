/* Tokens of LLVM IR. What can never change the code is dropped here: debug records, attached
 * metadata, comdats, and the attributes whose arguments have a grammar of their own. */
%top{
#pragma GCC diagnostic ignored "-Wconversion"
#pragma GCC diagnostic ignored "-Wsign-compare"
#pragma GCC diagnostic ignored "-Wsign-conversion"
#pragma GCC diagnostic ignored "-Wmissing-prototypes"
#pragma GCC diagnostic ignored "-Wunused-function"

#include "gen/llvm/reader.h"
#include "grammar/llvm_parser.h"

#define YYSTYPE LLVM_STYPE
#define YYLTYPE struct span
}

%option reentrant bison-bridge bison-locations prefix="llvm_" extra-type="struct reader *"
%option 8bit nodefault never-interactive noyywrap noinput nounput warn
%option noyyalloc noyyrealloc noyyfree

%{
#include <stdlib.h>

#define YY_FATAL_ERROR(message)                                                                    \
    job_abort(llvm_get_extra(yyscanner)->context->unit->job, JOB_OUT_OF_MEMORY, "%s", message)

#define YY_INPUT(buffer, result, size) result = 0 /* the text is in memory */

#define YY_USER_ACTION                                                                             \
    *yylloc = (struct span){yyextra->offset, yyextra->offset + (uint32_t)yyleng};                  \
    yyextra->offset = yylloc->end;                                                                 \
    yyextra->context->span = *yylloc;

/* Reads the name that starts `skip` bytes into the token. */
#define NAMED(token, skip) (yylval->atom = name_at(yyextra, yytext + (skip)), LLVM_##token)

/* The "=" of a definition is a part of its token, but no part of the name's span. */
#define DEFINED(token) (yylloc->end = yylloc->begin + 1 + name_length(yytext + 1), NAMED(token, 1))

static uint32_t name_length(const char *text)
{
    return (uint32_t)(*text == '"' ? strcspn(text + 1, "\"") + 2 : strcspn(text, " \t=:"));
}

static uint32_t name_at(struct reader *reader, const char *text)
{
    return read_name(reader, text, name_length(text));
}

static uint64_t number_in(const char *text)
{
    return strtoull(text + strcspn(text, "0123456789"), NULL, 10);
}
%}

%x SKIPPED NODE

blank       [ \t]*
digits      [0-9]+
hex         [0-9a-fA-F]+
string      \"[^"]*\"
bare        [-a-zA-Z$._0-9]+
name        {bare}|{string}
kind        [a-zA-Z_][-a-zA-Z._0-9]*
addrspace   addrspace{blank}\({blank}{digits}{blank}\)
hint        captures|range|memory|initializes|dereferenceable(_or_null)?|nofpclass|alloc(size|kind)

%%

[ \t\r\n]+                          |
\xef\xbb\xbf                        |
;.*                                 |
(,{blank})?!{kind}{blank}!{digits}  |
,{blank}section{blank}\"llvm\.metadata\" |
(,{blank})?comdat(\(\${name}\))?    |
\${name}{blank}={blank}comdat{blank}any ;

({hint}|#dbg_[a-z_]+)\(             { yyextra->parentheses = 1; BEGIN(SKIPPED); }
!{kind}\(                           { yyextra->parentheses = 1; BEGIN(NODE); }
<SKIPPED,NODE>{
[^()"]+|{string}|\"                 ;
\(                                  yyextra->parentheses++;
\)                                  {
                                        bool is_node = YY_START == NODE;
                                        if (!--yyextra->parentheses)
                                            BEGIN(INITIAL);
                                        if (!yyextra->parentheses && is_node)
                                            return LLVM_DEBUG_NODE;
                                    }
<<EOF>>                             invalid(yyextra->context, "the file ends before a ')'");
}

"%"{name}{blank}=                   return DEFINED(LOCAL_DEFINITION);
@{name}{blank}=                     return DEFINED(GLOBAL_DEFINITION);
!{bare}{blank}=                     return DEFINED(NODE_DEFINITION);
"%"{name}                           return NAMED(LOCAL, 1);
@{name}                             return NAMED(GLOBAL, 1);
!{digits}                           return NAMED(NODE, 1);
#{digits}                           return NAMED(GROUP, 0);
{name}:                             return NAMED(LABEL, 0);
c{string}                           return NAMED(BYTES, 1);
{string}                            return NAMED(STRING, 0);

i{digits}                           {
                                        yylval->type = read_integer_type(yyextra, yytext);
                                        return LLVM_INTEGER_TYPE;
                                    }
({addrspace}{blank})?\*             |
{addrspace}                         {
                                        yylval->space = read_space(yyextra, number_in(yytext));
                                        return yytext[yyleng - 1] == '*' ? LLVM_STAR
                                                                         : LLVM_ADDRSPACE;
                                    }
,{blank}align{blank}{digits}        {
                                        yylval->number = read_alignment(yyextra, number_in(yytext));
                                        return LLVM_ALIGNMENT;
                                    }

-?{digits}                          { yylval->value = read_integer(yytext); return LLVM_NUMBER; }
[-+]?{digits}\.[0-9]*([eE][-+]?{digits})? {
                                        yylval->value = read_decimal_float(yyextra, yytext);
                                        return LLVM_FLOAT;
                                    }
0x{hex}                             {
                                        yylval->value =
                                            read_hex_float(yyextra, yytext + 2, TYPE_f64);
                                        return LLVM_FLOAT;
                                    }
0x[HR]{hex}                         {
                                        enum type format = yytext[2] == 'H' ? TYPE_f16 : TYPE_bf16;
                                        yylval->value = read_hex_float(yyextra, yytext + 3, format);
                                        return LLVM_FLOAT;
                                    }
[a-zA-Z_][a-zA-Z_0-9]*              {
                                        yylval->word =
                                            read_keyword(yyextra, yytext, (size_t)yyleng);
                                        return yylval->word->token;
                                    }
,{blank}section                     unsupported(yyextra->context, "a variable's 'section'");
"..."                               return LLVM_ELLIPSIS;
[][(){}<>,=!]                       return yytext[0];
\"                                  invalid(yyextra->context, "this string has no end");
.                                   invalid(yyextra->context, "stray byte 0x%02x", *yytext & 255);

%%

void *llvm_alloc(size_t size, yyscan_t scanner)
{
    return job_alloc(llvm_get_extra(scanner)->context->unit->job, size);
}

void *llvm_realloc(void *memory, size_t size, yyscan_t scanner)
{
    return job_resize(llvm_get_extra(scanner)->context->unit->job, memory, size);
}

void llvm_free(void *memory, yyscan_t scanner)
{
    job_free(llvm_get_extra(scanner)->context->unit->job, memory);
}

/* It scans a copy, because an error leaves at once, with flex's NUL still in the text. */
void scan_and_parse_llvm(struct reader *reader)
{
    const struct source *source = &reader->context->unit->source;
    yyscan_t scanner;
    llvm_lex_init_extra(reader, &scanner);
    llvm__scan_bytes(source->text, (int)source->length, scanner);
    llvm_parse(scanner, reader);
}
