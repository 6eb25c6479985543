/* The PTX scanner. It gives the parser its tokens, but for those of plain statements, which take
 * the short cut of src/parse/plain.h.
 *
 * No rule may make flex back up, which would slow every byte; the build checks that. So each
 * prefix of a match needs a rule too, and those are marked "unfinished". */

%top{
#pragma GCC diagnostic ignored "-Wconversion"
#pragma GCC diagnostic ignored "-Wsign-compare"
#pragma GCC diagnostic ignored "-Wsign-conversion"
#pragma GCC diagnostic ignored "-Wmissing-prototypes"
#pragma GCC diagnostic ignored "-Wunused-function"
#pragma GCC diagnostic ignored "-Wunused-parameter"
}

%option reentrant prefix="ptx_yy" extra-type="struct scanner *"
%option 8bit full nodefault warn never-interactive nounistd
%option noyywrap noinput nounput noyyalloc noyyrealloc noyyfree

%{
#include "parse/parser.h"
#include "parse/runs.h"

#define YY_DECL static int scan(yyscan_t yyscanner, struct scanner *scanner)
#define YY_FATAL_ERROR(message) job_abort(ptx_yyget_extra(yyscanner)->job, JOB_OUT_OF_MEMORY, "%s", message)
#define YY_INPUT(buffer, result, size) result = 0

/* This is flex's own, less the NUL that it puts after a match. Nothing here needs that, and others
 * read the text meanwhile. */
#undef YY_DO_BEFORE_ACTION
#define YY_DO_BEFORE_ACTION \
    yyg->yytext_ptr = yy_bp, yyleng = (int)(yy_cp - yy_bp), yyg->yy_hold_char = *yy_cp, yyg->yy_c_buf_p = yy_cp

#define MATCH yy_bp, yy_cp
#define OFFSET(pointer) ((uint32_t)((pointer) - scanner->text))
#define TOKEN_WITH(kind, value) \
    return scanner->last = (struct lexeme){{OFFSET(yytext), OFFSET(yytext + yyleng)}, value}, kind
#define TOKEN(kind) TOKEN_WITH(kind, 0)
#define TRIVIA(kind) if (scanner->keeps_trivia) TOKEN(kind)
#define RESIZE(length) yyleng = (int)(length), scanner_seek(scanner, OFFSET(yytext + yyleng))
%}

space       [ \t\r\n\f]
follow      [A-Za-z0-9_$]
name        [A-Za-z]{follow}*|[$%]{follow}+
dotted      "."{follow}+("::"{follow}+(":"[0-9]+)?)*
hex         [0-9A-Fa-f]
integer     (0[0-7]*|[1-9][0-9]*|0[xX]{hex}+|0[bB][01]+)U?
fraction    [0-9]+"."[0-9]*|"."[0-9]+
exponent    [eE][+-]?[0-9]+
wide_space  \xC2[\xA0\xAD]|\xE2\x80[\x80-\x8F\xA8\xA9\xAF]|\xE2\x81[\x9F\xA0]|\xE3\x80\x80|\xEF\xBB\xBF

%%

{space}+                    ;
"//"[^\n\0]*                TRIVIA(T_COMMENT);
"/*"                        {
                                const char *close = strstr(yy_cp, "*/");
                                RESIZE(close ? close + 2 - yytext : strlen(yytext));
                                if (!close)
                                    TOKEN(T_OPEN_COMMENT);
                                TRIVIA(T_COMMENT);
                            }
"#"[^\n\0]*                 {
                                if (!is_line_marker(MATCH))
                                    TOKEN(T_PREPROCESSOR);
                                TRIVIA(T_LINE_MARKER);
                            }
\"[^"\0]*\"                 TOKEN(T_STRING);
\"[^"\0]*                   RESIZE(strcspn(yytext, "\r\n")); TOKEN(T_OPEN_STRING);
"@@"[^\r\n\0]*              TOKEN(strncmp(yytext, "@@DWARF", 7) ? T_STRAY : T_DWARF);

".version"                  TOKEN(T_VERSION);
".target"                   TOKEN(T_TARGET);
".address_size"             TOKEN(T_ADDRESS_SIZE);
".file"                     TOKEN(T_FILE);
".loc"                      TOKEN_WITH(T_LOC, DIRECTIVE_LOC);
".loc_intermediate"         TOKEN_WITH(T_LOC, DIRECTIVE_LOC_INTERMEDIATE);
".section"                  TOKEN(T_SECTION);
".ir_name:"                 TOKEN(T_IR_NAME);
".sourceFileName:"          TOKEN(T_SOURCE_FILE);
".source_begin"             {
                                const char *end = raw_text_end(yy_cp);
                                RESIZE(end ? end - yytext : strlen(yytext));
                                TOKEN_WITH(T_RAW_TEXT, end != NULL);
                            }
".pragma"                   TOKEN(T_PRAGMA);
".alias"                    TOKEN(T_ALIAS);
".entry"                    TOKEN(T_ENTRY);
".func"                     TOKEN(T_FUNC);
".callprototype"            TOKEN(T_CALLPROTOTYPE);
".branchtargets"            TOKEN_WITH(T_TARGETS, DIRECTIVE_BRANCHTARGETS);
".calltargets"              TOKEN_WITH(T_TARGETS, DIRECTIVE_CALLTARGETS);
".extern"                   TOKEN_WITH(T_LINKAGE, LINKAGE_EXTERN);
".visible"                  TOKEN_WITH(T_LINKAGE, LINKAGE_VISIBLE);
".weak"                     TOKEN_WITH(T_LINKAGE, LINKAGE_WEAK);
".common"                   TOKEN_WITH(T_LINKAGE, LINKAGE_COMMON);
".reg"                      TOKEN_WITH(T_REG, SPACE_reg);
".const"                    TOKEN_WITH(T_SPACE, SPACE_const);
".const["[0-9]+"]"          TOKEN_WITH(T_BANK, SPACE_const);
".const["[0-9]*             RESIZE(6); TOKEN_WITH(T_SPACE, SPACE_const); /* unfinished */
".global"                   TOKEN_WITH(T_SPACE, SPACE_global);
".local"                    TOKEN_WITH(T_SPACE, SPACE_local);
".param"                    TOKEN_WITH(T_SPACE, SPACE_param);
".shared"                   TOKEN_WITH(T_SPACE, SPACE_shared);
".tex"                      TOKEN_WITH(T_SPACE, SPACE_tex);
".v"[24]                    TOKEN_WITH(T_VECTOR, yytext[2] - '0');
".align"                    TOKEN(T_ALIGN);
".ptr"                      TOKEN(T_PTR);
".attribute"                TOKEN(T_ATTRIBUTE);
".managed"                  TOKEN(T_MANAGED);
".unified"                  TOKEN(T_UNIFIED);

"WARP_SZ"|{integer}         TOKEN(T_INTEGER);
0[fF]{hex}{8}               TOKEN(T_F32);
0[dD]{hex}{16}              TOKEN(T_F64);
{fraction}{exponent}?       TOKEN(T_F64);
[0-9]+{exponent}            TOKEN(T_F64);

{dotted}                    {
                                int code = 0, kind = classify_dotted(MATCH, &code);
                                TOKEN_WITH(kind, code);
                            }
{dotted}":"                 RESIZE(yyleng - 1); TOKEN(T_DOTTED); /* unfinished */
{dotted}"::"                RESIZE(yyleng - 2); TOKEN(T_DOTTED); /* unfinished */

([0-9]+|{fraction}){exponent}?{follow}*  TOKEN(T_BAD_NUMBER);
([0-9]+|{fraction})[eE][+-]              TOKEN(T_BAD_NUMBER); /* unfinished */

"call"                      TOKEN(T_CALL);
"function_name"             TOKEN(T_FUNCTION_NAME);
"inlined_at"                TOKEN(T_INLINED_AT);
{name}                      TOKEN(T_NAME);
"_"{follow}                 { /* A mangled name has hundreds of bytes, too many to take singly. */
                                RESIZE(end_of_run(yy_cp, followers_in) - yytext);
                                TOKEN(T_NAME);
                            }

"<<"                        TOKEN(T_SHL);
">>"                        TOKEN(T_SHR);
"<="                        TOKEN(T_LE);
">="                        TOKEN(T_GE);
"=="                        TOKEN(T_EQ);
"!="                        TOKEN(T_NE);
"&&"                        TOKEN(T_AND);
"||"                        TOKEN(T_OR);
[-+*/%&|^~!?:<>=@_,;(){}\[\]]  TOKEN_WITH(*yytext, *yytext);

{wide_space}                TOKEN(T_WIDE_SPACE);
[\xC0-\xFF][\x80-\xBF]*     TOKEN(T_STRAY);
\0                          RESIZE(0); TOKEN(T_END);
.                           TOKEN(T_STRAY);
<<EOF>>                     yyleng = 0; TOKEN(T_END);

%%

void *yyalloc(yy_size_t size, yyscan_t yyscanner)
{
    return job_alloc(yyget_extra(yyscanner)->job, size);
}

void *yyrealloc(void *memory, yy_size_t size, yyscan_t yyscanner)
{
    return job_resize(yyget_extra(yyscanner)->job, memory, size);
}

void yyfree(void *memory, yyscan_t yyscanner)
{
    job_free(yyget_extra(yyscanner)->job, memory);
}

void scanner_open(struct scanner *scanner, const struct source *source)
{
    *scanner = (struct scanner){.job = source->job, .text = source->text};
    yylex_init_extra(scanner, &scanner->flex);
    yy_scan_buffer(source->text, (yy_size_t)source->length + 2, scanner->flex);
    scanner_seek(scanner, text_start(source));
}

void scanner_close(struct scanner *scanner)
{
    yylex_destroy(scanner->flex);
}

int scanner_next(struct scanner *scanner)
{
    return scan(scanner->flex, scanner);
}

void scanner_seek(struct scanner *scanner, uint32_t offset)
{
    struct yyguts_t *yyg = scanner->flex;
    yyg->yy_c_buf_p = YY_CURRENT_BUFFER_LVALUE->yy_buf_pos = scanner->text + offset;
    yyg->yy_hold_char = scanner->text[offset];
}
