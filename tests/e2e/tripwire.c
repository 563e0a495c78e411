// Preloaded into proctor, it counts the steps that change files, and kills proctor just before the
// one that $TRIPWIRE numbers. A write is left half done. If there is no such step, it prints the
// count at the end.
// NOLINTBEGIN(bugprone-reserved-identifier,readability-inconsistent-declaration-parameter-name)
#define _GNU_SOURCE
#include <dlfcn.h>
#include <signal.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

#define REAL(name) ((__typeof__(&(name)))dlsym(RTLD_NEXT, #name))

static long fatal_step;
static atomic_long steps;

__attribute__((constructor)) static void arm(void) {
  fatal_step = strtol(getenv("TRIPWIRE"), NULL, 10);
  unsetenv("LD_PRELOAD");
}

__attribute__((destructor)) static void tell(void) { dprintf(2, "\nsteps: %ld\n", (long)steps); }

static void step(void) {
  if (++steps == fatal_step) raise(SIGKILL);
}

ssize_t write(int fd, const void* bytes, size_t count) {
  struct stat status;
  if (fstat(fd, &status) == 0 && S_ISREG(status.st_mode) && ++steps == fatal_step) {
    REAL(write)(fd, bytes, count / 2);
    raise(SIGKILL);
  }
  return REAL(write)(fd, bytes, count);
}

int mkdir(const char* path, mode_t mode) { return step(), REAL(mkdir)(path, mode); }
int rename(const char* from, const char* to) { return step(), REAL(rename)(from, to); }
int link(const char* from, const char* to) { return step(), REAL(link)(from, to); }
int unlink(const char* path) { return step(), REAL(unlink)(path); }
int fsync(int fd) { return step(), REAL(fsync)(fd); }
int fdatasync(int fd) { return step(), REAL(fdatasync)(fd); }
// NOLINTEND(bugprone-reserved-identifier,readability-inconsistent-declaration-parameter-name)
