// Three games from papers, each in a few lines that know its structure. One thread.
//   from_papers yama N       P-positions of Yama Nim in 0..N squared (Kimura and Yamashita)
//   from_papers maharaja N   P-positions of Maharaja Nim in 0..N squared (Larsson and Wästlund)
//   from_papers triple N     the sum over n <= N of the value of n tokens, where a move may take three times the last (Schwenk)
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

// A move takes two or more from one heap and adds one to the other, so the sum falls. Each line keeps its lowest P-position.
static long yama(long n) {
    long side = 2 * n + 2, count = 0;
    int *lowest_x = malloc(side * sizeof(int)), *lowest_y = malloc(side * sizeof(int));
    for (long i = 0; i < side; i++) lowest_x[i] = lowest_y[i] = side;
    for (long sum = 0; sum <= 2 * n; sum++)
        for (long x = 0, y = sum; x <= sum; x++, y--)
            if (lowest_x[y + 1] > x - 2 && lowest_y[x + 1] > y - 2) {
                if (x < lowest_x[y]) lowest_x[y] = x;
                if (y < lowest_y[x]) lowest_y[x] = y;
                count += x <= n && y <= n;
            }
    return count;
}

// A queen that may also move as a knight. A row has one P-position at most.
static long maharaja(long n) {
    long side = n + 1, count = 0, last = -9, before_last = -9;
    char *column = calloc(side, 1), *diagonal = (char *)calloc(2 * side, 1) + side;
    for (long x = 0; x < side; x++) {
        long y = 0;
        while (y < side && (column[y] || diagonal[x - y] || y - 2 == last || y - 1 == before_last)) y++;
        if (y < side) column[y] = diagonal[x - y] = 1, count++;
        before_last = last;
        last = y < side ? y : -9;
    }
    return count;
}

// One more token allowed adds one option, so the mex only moves up.
static long triple(long n) {
    short **value = malloc((n + 1) * sizeof *value);
    char *seen = malloc(n + 2);
    long sum = 0;
    for (long heap = 0; heap <= n; heap++) {
        value[heap] = calloc(heap + 1, sizeof **value);
        memset(seen, 0, heap + 2);
        for (long most = 1, mex = 0; most <= heap; most++) {
            long left = heap - most;
            seen[value[left][3 * most < left ? 3 * most : left]] = 1;
            while (seen[mex]) mex++;
            value[heap][most] = mex;
        }
        sum += value[heap][heap];
    }
    return sum;
}

int main(int argc, char **argv) {
    struct { const char *name; long (*run)(long); } jobs[] = {{"yama", yama}, {"maharaja", maharaja}, {"triple", triple}};
    for (unsigned i = 0; argc == 3 && i < sizeof jobs / sizeof *jobs; i++)
        if (!strcmp(argv[1], jobs[i].name)) return printf("figure %ld\n", jobs[i].run(atol(argv[2]))) < 0;
    fputs("usage: from_papers yama|maharaja|triple N\n", stderr);
    return 2;
}
