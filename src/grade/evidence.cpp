#include "grade/evidence.hpp"

#include <fmt/format.h>

namespace proctor {

void add_failure(Evidence& evidence, Miss miss) {
  constexpr std::size_t most_listed = 200;
  constexpr std::size_t most_with_output = 25;
  if (evidence.failures.size() >= most_with_output) miss.output.clear();
  miss.name = abridge(miss.name, 1000);
  if (evidence.failures.size() < most_listed) evidence.failures.push_back(std::move(miss));
}

void note_ending(Evidence& evidence, const Ending& ending, const Enforcement& enforcement) {
  evidence.exit_status = ending.status;
  evidence.timed_out = ending.timed_out();
  evidence.exceeded = ending.exceeded;
  evidence.cpu_seconds = ending.cpu_seconds;
  evidence.peak_memory = ending.peak_total_memory;
  evidence.enforcement = enforcement;
}

std::string check_file_name(std::string_view check, std::string_view part) {
  return fmt::format("check.{}.{}", file_name_for(check), part);
}

}  // namespace proctor
