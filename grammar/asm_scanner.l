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
#include "inline/cxx_token.h"

struct scan {
    struct cxx_file file;
    struct span match;
    struct span raw_opening; /* R"delimiter( */
    bool line_has_token, in_directive;
};

#define YY_DECL static int scan_all(yyscan_t yyscanner, struct scan *scan)
#define YY_FATAL_ERROR(message) job_abort(asm_yyget_extra(yyscanner), JOB_OUT_OF_MEMORY, "%s", message)
#define YY_INPUT(buffer, result, size) result = 0
#define YY_USER_ACTION scan->match = (struct span){scan->match.end, scan->match.end + yyleng};

static void add(struct scan *scan, enum cxx_kind kind, char mark)
{
    *VECTOR_PUSH(scan->file.unit->job, scan->file.tokens) = (struct cxx_token){scan->match, kind, mark};
    scan->line_has_token = true;
}

static void end_line(struct scan *scan)
{
    if (scan->in_directive)
        add(scan, CXX_EDGE, 0);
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
                                        add(scan, CXX_RAW_STRING, 0);
                                        BEGIN(INITIAL);
                                    }
                                }
<RAW>[^)]+|")"                  ;

{string}\"                      add(scan, CXX_STRING, 0);
{string}|{character}            add(scan, CXX_OTHER, 0);
[A-Za-z_$]{follow}*             add(scan, CXX_WORD, 0);
"."?[0-9]({follow}|"."|'{follow}|[eEpP][+-])* add(scan, CXX_NUMBER, 0);
"#"                             {
                                    bool is_first = !scan->line_has_token;
                                    scan->in_directive |= is_first;
                                    add(scan, is_first ? CXX_DIRECTIVE : CXX_MARK, is_first ? 0 : '#');
                                }
.                               add(scan, CXX_MARK, *yytext);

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

struct cxx_file cxx_scan(struct unit *unit)
{
    /* So that a reader may look a few tokens either way without asking where it is. */
    enum { MARGIN = 4 };
    struct scan scan = {.file = {.unit = unit}};
    for (int i = 0; i < MARGIN; i++)
        add(&scan, CXX_EDGE, 0);
    end_line(&scan);

    yyscan_t flex;
    yylex_init_extra(unit->job, &flex);
    yy_scan_string(unit->source.text, flex);
    scan_all(flex, &scan);
    yylex_destroy(flex);

    scan.match.begin = scan.match.end;
    for (int i = 0; i < MARGIN; i++)
        add(&scan, CXX_EDGE, 0);
    return scan.file;
}
