/* The scanner for C++ files. It only has to tell code from comments, strings and directives, so it
 * takes anything: what a compiler would refuse becomes a token that no asm statement can hold. */

%top{
#pragma GCC diagnostic ignored "-Wconversion"
#pragma GCC diagnostic ignored "-Wsign-compare"
#pragma GCC diagnostic ignored "-Wsign-conversion"
#pragma GCC diagnostic ignored "-Wmissing-prototypes"
#pragma GCC diagnostic ignored "-Wunused-function"
#pragma GCC diagnostic ignored "-Wunused-parameter"
}

%option reentrant prefix="asm_yy" extra-type="struct job *"
%option 8bit nodefault warn never-interactive nounistd
%option noyywrap noinput nounput noyyalloc noyyrealloc noyyfree

%{
#include "inline/cxx/cxx.h"

struct scan {
    struct lexemes file;
    struct span match;
    struct span raw_opening; /* R"delimiter( */
    bool line_has_token, in_directive;
};

#define YY_DECL static int scan_all(yyscan_t yyscanner, struct scan *scan)
#define YY_FATAL_ERROR(message) job_abort(asm_yyget_extra(yyscanner), JOB_OUT_OF_MEMORY, "%s", message)
#define YY_INPUT(buffer, result, size) result = 0
#define YY_USER_ACTION scan->match = (struct span){scan->match.end, scan->match.end + yyleng};

static void add(struct scan *scan, enum lexeme_kind kind)
{
    add_lexeme(&scan->file, kind, scan->match);
    scan->line_has_token = true;
}

static void end_line(struct scan *scan)
{
    if (scan->in_directive)
        add(scan, LEXEME_EDGE);
    scan->in_directive = scan->line_has_token = false;
}

static bool closes_raw_string(const struct scan *scan)
{
    const char *text = scan->file.unit->source.text;
    const char *delimiter = strchr(text + scan->raw_opening.begin, '"') + 1;
    size_t length = scan->match.end - scan->match.begin - 2;
    return delimiter + length + 1 == text + scan->raw_opening.end &&
           !memcmp(delimiter, text + scan->match.begin + 1, length);
}
%}

%x COMMENT RAW

newline     \r\n|\n|\r
splice      \\[ \t]*{newline}
follow      [A-Za-z0-9_$\x80-\xFF]
delimiter   [^ ()\\\t\r\n"]{0,16}
string      \"([^"\\\r\n]|\\(.|{newline}))*
character   '([^'\\\r\n]|\\.){1,10}'

%%

[ \t\f\v]+|{splice}             ;
\xEF\xBB\xBF                    ;
{newline}                       end_line(scan);
"//"([^\r\n]|{splice})*         ;

"/*"                            BEGIN(COMMENT);
<COMMENT>"*/"                   BEGIN(INITIAL);
<COMMENT>[^*]+|"*"              ;

(u8|[uUL])?R\"{delimiter}"("    scan->raw_opening = scan->match, BEGIN(RAW);
<RAW>")"{delimiter}\"           {
                                    if (closes_raw_string(scan)) {
                                        scan->match.begin = scan->raw_opening.begin;
                                        add(scan, LEXEME_STRING);
                                        BEGIN(INITIAL);
                                    }
                                }
<RAW>[^)]+|")"                  ;

{string}\"                      add(scan, LEXEME_STRING);
{string}|{character}            add(scan, LEXEME_OTHER);
[A-Za-z_$]{follow}*             add(scan, LEXEME_WORD);
"."?[0-9]({follow}|"."|'{follow}|[eEpP][+-])* add(scan, LEXEME_NUMBER);
"#"                             {
                                    bool is_first = !scan->line_has_token;
                                    scan->in_directive |= is_first;
                                    add(scan, is_first ? LEXEME_DIRECTIVE : LEXEME_MARK);
                                }
.                               add(scan, LEXEME_MARK);

%%

void *yyalloc(yy_size_t size, yyscan_t yyscanner)
{
    return job_alloc(yyget_extra(yyscanner), size);
}

void *yyrealloc(void *memory, yy_size_t size, yyscan_t yyscanner)
{
    return job_resize(yyget_extra(yyscanner), memory, size);
}

void yyfree(void *memory, yyscan_t yyscanner)
{
    job_free(yyget_extra(yyscanner), memory);
}

struct lexemes scan_cxx(struct unit *unit)
{
    struct scan scan = {.file = {.unit = unit}};
    add_margin(&scan.file, 0);

    yyscan_t flex;
    yylex_init_extra(unit->job, &flex);
    yy_scan_string(unit->source.text, flex);
    scan_all(flex, &scan);
    yylex_destroy(flex);

    add_margin(&scan.file, scan.match.end);
    return scan.file;
}
