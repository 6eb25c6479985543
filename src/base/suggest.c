#include "base/suggest.h"

#include <string.h>

enum { MAX_COMPARED = 128, EDIT = 2, CASE_CHANGE = 1, STUTTER = 1 };

static unsigned smaller(unsigned a, unsigned b)
{
    return a < b ? a : b;
}

static unsigned replacement_cost(char a, char b)
{
    if (a == b)
        return 0;
    int lower = a | ' ';
    return lower == (b | ' ') && lower >= 'a' && lower <= 'z' ? CASE_CHANGE : EDIT;
}

/* Edit distance in which swapping two neighbours is one edit, and a change of case or a letter
 * typed twice half of one. */
static unsigned distance(const char *a, size_t a_length, const char *b, size_t b_length)
{
    unsigned rows[3][MAX_COMPARED + 1];
    for (size_t j = 0; j <= b_length; j++)
        rows[0][j] = (unsigned)j * EDIT;
    for (size_t i = 1; i <= a_length; i++) {
        unsigned *row = rows[i % 3];
        const unsigned *above = rows[(i + 2) % 3], *two_above = rows[(i + 1) % 3];
        row[0] = (unsigned)i * EDIT;
        for (size_t j = 1; j <= b_length; j++) {
            row[j] = smaller(smaller(above[j], row[j - 1]) + EDIT,
                             above[j - 1] + replacement_cost(a[i - 1], b[j - 1]));
            if (i > 1 && a[i - 1] == a[i - 2] && a[i - 1] > '9')
                row[j] = smaller(row[j], above[j] + STUTTER);
            if (i > 1 && j > 1 && a[i - 1] == b[j - 2] && a[i - 2] == b[j - 1])
                row[j] = smaller(row[j], two_above[j - 2] + EDIT);
        }
    }
    return rows[a_length % 3][b_length];
}

struct suggestion suggestion_for(const char *typed, size_t length)
{
    unsigned edits = length > MAX_COMPARED ? 0 : smaller((unsigned)(length + 2) / 3, 3);
    return (struct suggestion){typed, length, NULL, edits * EDIT + 1, false};
}

bool suggestion_offer(struct suggestion *suggestion, const char *candidate)
{
    size_t length = strnlen(candidate, MAX_COMPARED + 1), typed = suggestion->typed_length;
    size_t gap = length > typed ? length - typed : typed - length;
    if (length > MAX_COMPARED || typed > MAX_COMPARED || gap * EDIT > suggestion->cost)
        return false;
    unsigned cost = distance(suggestion->typed, typed, candidate, length);
    if (suggestion->best && cost == suggestion->cost && strcmp(candidate, suggestion->best) != 0)
        suggestion->is_tied = true;
    if (!cost || cost >= suggestion->cost)
        return false;
    suggestion->best = candidate;
    suggestion->cost = cost;
    suggestion->is_tied = false;
    return true;
}
