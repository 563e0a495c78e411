#include "release/audit.hpp"

#include <algorithm>

#include <fmt/format.h>

#include "base/files.hpp"
#include "base/unicode.hpp"

namespace proctor {

PROCTOR_JSON_FIELDS(Fault, kind, path, message)

namespace {

// A bundle chooses some of these words, and must not be able to start a line of its own.
std::string section(std::string_view title, const Strings& lines) {
  constexpr std::size_t most_shown = 50;
  if (lines.empty()) return "";
  std::string text = fmt::format("{}:\n", title);
  for (std::size_t i = 0; i < std::min(lines.size(), most_shown); ++i) {
    text += fmt::format("  - {}\n", replace_all(printable(lines[i]), "\n", "\n      "));
  }
  if (lines.size() > most_shown) {
    text += fmt::format("  and {} more, which --json lists\n", lines.size() - most_shown);
  }
  return text + "\n";
}

Strings mishaps_of(const Audit& audit) {
  Strings lines;
  lines.reserve(audit.mishaps.size());
  for (const Error& mishap : audit.mishaps) lines.push_back(mishap.describe());
  return lines;
}

std::string conclusion(const Audit& audit) {
  if (!audit.faults.empty()) return "NOT VERIFIED: " + counted(audit.faults.size(), "fault");
  const char* extent = audit.regraded < audit.trials ? "Verified in part" : "Verified";
  return fmt::format("{}: no fault found, and {} of {} graded again",
                     audit.verified() ? extent : "NOT VERIFIED", audit.regraded,
                     counted(static_cast<std::size_t>(audit.trials), "trial"));
}

}  // namespace

void Audit::blame(std::string kind, const fs::path& path, std::string message) {
  const bool is_inside = !bundle.empty() && path.is_absolute() && is_within(path, bundle);
  faults.push_back(
      {.kind = std::move(kind),
       .path = valid_utf8((is_inside ? path.lexically_relative(bundle) : path).string()),
       .message = std::move(message)});
}

Result<> Audit::blame(std::string kind, const fs::path& path, const Error& error) {
  if (error.kind != Error::Kind::input) return Failure(error);
  blame(std::move(kind), error.place.file.empty() ? path : error.place.file, error.cause);
  return {};
}

bool Audit::has_fault(std::string_view kind) const {
  return std::ranges::count(faults, kind, &Fault::kind) > 0;
}

Json audit_json(const Audit& audit) {
  return {{"verified", audit.verified()},
          {"signer", audit.signer},
          {"plans", audit.plans},
          {"trials", audit.trials},
          {"regraded", audit.regraded},
          {"faults", audit.faults},
          {"checked", audit.checked},
          {"not_checked", audit.not_checked},
          {"differences", audit.differences},
          {"needs_network", audit.needs_network},
          {"errors", mishaps_of(audit)}};
}

std::string audit_text(const Audit& audit) {
  Strings faults;
  faults.reserve(audit.faults.size());
  for (const Fault& fault : audit.faults) {
    faults.push_back(fmt::format("{}: {}: {}", fault.kind, fault.path, fault.message));
  }
  return (audit.verified() ? audit.table + "\n" : "") + section("Checked", audit.checked) +
         section("Not checked", audit.not_checked) + section("Different here", audit.differences) +
         section("Needs the network", audit.needs_network) +
         section("Could not be graded here", mishaps_of(audit)) + section("Faults", faults) +
         conclusion(audit) + ".\n";
}

}  // namespace proctor
