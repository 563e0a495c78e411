// Usage: stream_reader PORT KEY
//
// Asks for one streamed reply, and prints how many microseconds old each event was when it came.
// An event says when it was sent as "@NANOSECONDS@". This is in C so that 200 of them weigh
// nothing.
#define _POSIX_C_SOURCE 200809L  // NOLINT(bugprone-reserved-identifier): POSIX's own name.

#include <arpa/inet.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>
#include <unistd.h>

int main(int argc, char** argv) {
  if (argc != 3) return 2;
  const struct sockaddr_in address = {.sin_family = AF_INET,
                                      .sin_port = htons((uint16_t)strtol(argv[1], NULL, 10)),
                                      .sin_addr = {.s_addr = htonl(INADDR_LOOPBACK)}};
  const int server = socket(AF_INET, SOCK_STREAM, 0);
  if (server < 0 || connect(server, (const struct sockaddr*)&address, sizeof address) != 0)
    return 1;
  const char* body =
      "{\"model\":\"m\",\"stream\":true,\"messages\":[{\"role\":\"user\",\"content\":\"Go\"}]}";
  dprintf(server,
          "POST /v1/chat/completions HTTP/1.1\r\nhost: model\r\nauthorization: Bearer %s\r\n"
          "content-type: application/json\r\ncontent-length: %zu\r\n\r\n%s",
          argv[2], strlen(body), body);

  char piece[16384];
  for (ssize_t size = 0; (size = read(server, piece, sizeof piece - 1)) > 0;) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    piece[size] = '\0';
    for (char* mark = strchr(piece, '@'); mark != NULL; mark = strchr(mark + 1, '@')) {
      const long long sent = strtoll(mark + 1, &mark, 10);
      if (*mark != '@') break;
      printf("%lld\n", ((now.tv_sec * 1000000000LL) + now.tv_nsec - sent) / 1000);
    }
  }
  return 0;
}
