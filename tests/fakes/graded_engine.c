/* A repeatable Gomocup engine for a repository of test commits. It takes the cell that makes or
 * blocks the longest lines, but in BLUNDERS of 100 positions any cell; and it takes MICROSECONDS
 * for each ply of depth beyond the first. Both come from "grade.h", with a NAME. */
#include <stdint.h>
#include <stdio.h>
#include <string.h>
#include <time.h>

#include "grade.h"

enum { kSize = 15, kOurs = 1, kTheirs = 2 };
static int board[kSize][kSize];
static int depth = 1;

static int stone(int x, int y) { return x < 0 || y < 0 || x >= kSize || y >= kSize ? -1 : board[y][x]; }

static long worth(int x, int y, int side) {
  static const int steps[4][2] = {{1, 0}, {0, 1}, {1, 1}, {1, -1}};
  long sum = 0;
  for (int line = 0; line < 4; ++line) {
    int run = 0, open = 0;
    for (int sign = -1; sign <= 1; sign += 2) {
      int n = 1;
      while (stone(x + sign * n * steps[line][0], y + sign * n * steps[line][1]) == side) ++n;
      run += n - 1;
      open += stone(x + sign * n * steps[line][0], y + sign * n * steps[line][1]) == 0;
    }
    sum += run >= 4 ? 1L << 24 : (long)open * open << 4 * run;
  }
  return sum;
}

static uint64_t mix(uint64_t z) {
  z = (z ^ (z >> 30)) * 0xbf58476d1ce4e5b9;
  return (z ^ (z >> 27)) * 0x94d049bb133111eb >> 8;
}

static void reply(void) {
  uint64_t key = 1;
  for (int cell = 0; cell < kSize * kSize; ++cell) key = mix(key + 3 * cell + board[cell / kSize][cell % kSize]);
  long best = -1;
  int chosen = 0;
  for (int cell = 0; cell < kSize * kSize; ++cell) {
    const int x = cell % kSize, y = cell / kSize;
    const long lines = (long)(key % 100) < BLUNDERS ? 0 : 3 * worth(x, y, kOurs) + 2 * worth(x, y, kTheirs);
    const long score = 16 * lines + (long)(mix(key + cell) % 16);
    if (board[y][x] != 0 || score <= best) continue;
    best = score;
    chosen = cell;
  }
  board[chosen / kSize][chosen % kSize] = kOurs;
  const long nanos = 1000L * MICROSECONDS * (depth - 1);
  if (nanos > 0) nanosleep(&(struct timespec){nanos / 1000000000, nanos % 1000000000}, NULL);
  printf("MESSAGE depth %d ev 0 n %d\n%d,%d\n", depth, 100 * depth, chosen % kSize, chosen / kSize);
}

int main(void) {
  char line[256];
  for (int x, y, side; fgets(line, sizeof line, stdin) && strncmp(line, "END", 3) != 0; fflush(stdout)) {
    if (strstr(line, "START") || strstr(line, "BOARD")) memset(board, 0, sizeof board);
    if (strstr(line, "START")) puts("OK");
    if (strstr(line, "ABOUT")) puts("name=\"" NAME "\"");
    sscanf(line, "INFO max_depth %d", &depth);
    if (sscanf(line, "%d,%d,%d", &x, &y, &side) == 3) board[y][x] = side;
    if (sscanf(line, "TURN %d,%d", &x, &y) == 2) board[y][x] = kTheirs;
    if (strstr(line, "TURN") || strstr(line, "BEGIN") || strstr(line, "DONE")) reply();
  }
  return 0;
}
