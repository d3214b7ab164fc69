/* Preloaded into the agent. While the file that SLOW_SYNC_WHILE names exists, every sync takes a second more. */
#include <stdlib.h>
#include <sys/syscall.h>
#include <unistd.h>

static int slowly(long call, int fd) {
  if (access(getenv("SLOW_SYNC_WHILE"), F_OK) == 0) sleep(1);
  return syscall(call, fd);
}

int fsync(int fd) { return slowly(SYS_fsync, fd); }
int fdatasync(int fd) { return slowly(SYS_fdatasync, fd); }
