/*
 * Makes an agent's lines safe when their time has passed or the agent is gone. See docs/reference/outputs.md#the-keeper.
 *
 * Arguments: for each line, its id, its target and its safe value. A target is the path of a file to write the
 *            value to, or the number of an inherited descriptor of a GPIO line.
 * Socket 3:  brings orders, each of which is answered with one byte. It closes when the agent ends.
 * File 4:    gets the time at which a line was made safe, as the double at the index of the line's id.
 */
#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <math.h>
#include <poll.h>
#include <signal.h>
#include <stdbool.h>
#include <stdlib.h>
#include <string.h>
#include <sys/socket.h>
#include <time.h>
#include <unistd.h>
#ifdef __linux__
#include <linux/gpio.h>
#include <sys/ioctl.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#endif

/* The clock of Node's process.hrtime(), in which the agent gives its times. */
#ifdef __APPLE__
#define AGENT_CLOCK CLOCK_MONOTONIC_RAW
#else
#define AGENT_CLOCK CLOCK_MONOTONIC
#endif

enum { ORDERS = 3, REPORTS = 4, RETRY_MS = 100 };

/* Times are in ms. A line at rest is due at infinity. */
struct order {
  double id, due;
};

struct line {
  long id;
  const char *target, *value;
  double due;
};

static struct line *lines, *lines_end;

static double now(void) {
  struct timespec time;
  clock_gettime(AGENT_CLOCK, &time);
  return (double)time.tv_sec * 1e3 + (double)time.tv_nsec / 1e6;
}

/* The file is cut after the write, so that a reader never finds a simulated pin empty. */
static bool write_file(const char *path, const char *value) {
  int file = open(path, O_WRONLY);
  if (file < 0) return false;
  ssize_t length = write(file, value, strlen(value));
  bool written = length > 0 && ftruncate(file, length) == 0;
  close(file);
  return written;
}

static bool make_safe(const struct line *line) {
#ifdef __linux__
  if (line->target[0] != '/') {
    struct gpio_v2_line_values values = {.bits = line->value[0] == '1', .mask = 1};
    return ioctl(atoi(line->target), GPIO_V2_LINE_SET_VALUES_IOCTL, &values) == 0;
  }
#endif
  return write_file(line->target, line->value);
}

/* Without a report the agent counts the run up to its own waking, which errs on the safe side. */
static bool report(const struct line *line) {
  double time = now();
  return pwrite(REPORTS, &time, sizeof time, line->id * (long)sizeof time) > 0;
}

static void end_due_runs(void) {
  double time = now();
  for (struct line *line = lines; line < lines_end; line++) {
    if (line->due > time) continue;
    bool safe = make_safe(line);
    line->due = safe ? INFINITY : time + RETRY_MS;
    if (safe) report(line);
  }
}

static int poll_timeout(void) {
  double first = INFINITY;
  for (struct line *line = lines; line < lines_end; line++)
    if (line->due < first) first = line->due;
  if (isinf(first)) return -1;
  double left = first - now();
  return left <= 0 ? 0 : left < INT_MAX - 1 ? (int)left + 1 : INT_MAX;
}

/* Returns false when the agent is gone. */
static bool take_order(void) {
  struct order order;
  if (recv(ORDERS, &order, sizeof order, MSG_WAITALL) != (ssize_t)sizeof order) return false;
  for (struct line *line = lines; line < lines_end; line++)
    if (line->id == (long)order.id) line->due = order.due;
  send(ORDERS, "", 1, MSG_DONTWAIT);
  return true;
}

static void outlast_agent(void) {
  /* Whoever stops both processes at once must not stop this one first. */
  const int ignored[] = {SIGHUP, SIGINT, SIGQUIT, SIGTERM, SIGTSTP, SIGPIPE};
  for (size_t i = 0; i < sizeof ignored / sizeof *ignored; i++) signal(ignored[i], SIG_IGN);
#ifdef __linux__
  /* A keeper that was frozen is thawed by the agent's death. */
  prctl(PR_SET_PDEATHSIG, SIGCONT);
  /* When memory runs out, its code must not have to be read from the card again. */
  mlockall(MCL_CURRENT);
#endif
}

int main(int count, char **arguments) {
  lines = lines_end = calloc((size_t)count, sizeof *lines);
  if (!lines) return EXIT_FAILURE;
  for (int i = 1; i + 2 < count; i += 3)
    *lines_end++ = (struct line){atol(arguments[i]), arguments[i + 1], arguments[i + 2], INFINITY};
  outlast_agent();

  /* Waiting orders come before any deadline, since one of them may move it. */
  for (;;) {
    struct pollfd orders = {.fd = ORDERS, .events = POLLIN};
    int ready = poll(&orders, 1, poll_timeout());
    if (ready < 0 && errno == EINTR) continue;
    if (ready == 0) end_due_runs();
    else if (ready < 0 || !take_order()) break;
  }

  for (struct line *line = lines; line < lines_end; line++) make_safe(line);
  return EXIT_SUCCESS;
}
