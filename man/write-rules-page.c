/* Prints ptxkit-rules(7) from the rules' own entries. It runs during the build. */
#include "base/rules.h"

#include <stdio.h>
#include <stdlib.h>

static const char head[] = ".TH PTXKIT-RULES 7 2026-12-25 ptxkit\n"
                           ".SH NAME\n"
                           "ptxkit-rules \\- the errors and warnings of ptxkit\n"
                           ".SH DESCRIPTION\n"
                           "Every diagnostic ends with the name of its rule in brackets.\n"
                           ".B ptxkit explain\n"
                           ".I RULE\n"
                           "prints the same entry as this page.\n"
                           "An example without a header is the body of a kernel.\n";

static const char tail[] = ".SH SEE ALSO\n"
                           ".BR ptxkit (1),\n"
                           ".BR libptxkit (3)\n";

static const char *const headings[] = {
    [LEVEL_ERROR] = ".SH ERRORS\n"
                    "These cannot be switched off.\n",
    [LEVEL_OPTIONAL_ERROR] = ".SH OPTIONAL ERRORS\n"
                             "Another release of ptxas may accept these.\n"
                             ".BI \\-Wno\\- RULE\n"
                             "switches one off.\n",
    [LEVEL_WARNING] = ".SH WARNINGS\n"
                      "These are on by default.\n",
    [LEVEL_WALL] = ".SH HEURISTIC WARNINGS\n"
                   ".B \\-Wall\n"
                   "switches these on.\n",
    [LEVEL_OPT_IN] = ".SH WARNINGS BY NAME\n"
                     "Only\n"
                     ".BI \\-W RULE\n"
                     "switches one of these on.\n",
};

enum { WRAP_COLUMN = 40 };

static void put_escaped(char byte)
{
    if (byte == '\\')
        fputs("\\e", stdout);
    else if (byte == '-')
        fputs("\\-", stdout);
    else if (byte == '\'')
        fputs("\\(aq", stdout);
    else
        putchar(byte);
}

/* A dot at the start of a line would make it a request. */
static void put_text(const char *text, bool is_filled)
{
    size_t column = 0;
    for (; *text; text++) {
        if (*text == '\n' || (is_filled && *text == ' ' && column > WRAP_COLUMN)) {
            putchar('\n');
            column = 0;
            continue;
        }
        if (!column++ && *text == '.')
            fputs("\\&", stdout);
        put_escaped(*text);
    }
    if (column)
        putchar('\n');
}

static void put_example(const char *title, const char *example)
{
    printf(".PP\n%s:\n.RS 4\n.EX\n", title);
    put_text(example, false);
    puts(".EE\n.RE");
}

static void put_rule(const struct rule_info *rule)
{
    fputs(".SS ", stdout);
    put_text(rule->name, false);
    put_text(rule->summary, true);
    put_text(rule->explanation, true);
    put_example("Bad", rule->bad_example);
    put_example("Good", rule->good_example);
}

int main(void)
{
    fputs(head, stdout);
    for (enum rule_level level = LEVEL_ERROR; level <= LEVEL_OPT_IN; level++) {
        fputs(headings[level], stdout);
        for (enum rule rule = 0; rule < RULE_COUNT; rule++)
            if (rule_info(rule)->level == level)
                put_rule(rule_info(rule));
    }
    fputs(tail, stdout);
    return fflush(stdout) == 0 && !ferror(stdout) ? EXIT_SUCCESS : EXIT_FAILURE;
}
