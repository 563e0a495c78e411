#pragma once

#include <chrono>
#include <optional>
#include <string>
#include <string_view>

namespace proctor {

using Clock = std::chrono::steady_clock;
using Duration = std::chrono::milliseconds;
using Deadline = Clock::time_point;
using Moment = std::chrono::sys_time<std::chrono::microseconds>;

// Reads "90s", "10m", "1h30m", "1.5h" or "500ms".
std::optional<Duration> parse_duration(std::string_view text);
// "0.4s", "12s", "3m 05s", "1h 02m".
std::string describe_seconds(double seconds);
double to_seconds(Duration duration);
// To the millisecond.
double seconds_since(Clock::time_point start);
// What is left before the deadline, as poll() takes it.
int poll_timeout(Deadline deadline);
// Reads a time in RFC 3339, such as "2026-12-01T10:00:00.5+01:00".
std::optional<Moment> parse_moment(std::string_view text);
// In UTC and to the second, as strftime() writes it.
std::string format_moment(Moment moment, const char* format);
std::string utc_now(const char* format = "%Y-%m-%dT%H:%M:%SZ");

}  // namespace proctor
