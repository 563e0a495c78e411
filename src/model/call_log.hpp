#pragma once

#include <mutex>
#include <optional>

#include "base/fd.hpp"

namespace proctor {

// The log's name in an attempt's folder.
constexpr const char* call_log_file = "calls.jsonl";

// A file with a line for each model call. So that neither a kill nor a full disk can hide a call,
// each has a voucher while it is under way: a file of its own, with room for its line. Any thread
// may use it.
class CallLog {
 public:
  // With no `file` nothing is logged, and with no folder there are no vouchers.
  CallLog(UniqueFd file, fs::path voucher_folder)
      : file_(std::move(file)), voucher_folder_(std::move(voucher_folder)) {}

  // Gives the voucher. No call may be made if this fails.
  Result<fs::path> begin_call();
  // For a call that is not made after all.
  static void withdraw(const fs::path& voucher);
  // The voucher, which may be empty, goes once the line is on the disk; or else it keeps the line.
  void end_call(const fs::path& voucher, const std::string& line);
  // Why no more calls can be put on record.
  [[nodiscard]] std::optional<std::string> fault() const;

 private:
  UniqueFd file_;
  fs::path voucher_folder_;
  mutable std::mutex mutex_;
  std::optional<std::string> fault_;
};

// Whether a file in an attempt's folder is the log or a voucher. A voucher holds zero bytes, after
// its call's line if that is known.
bool records_calls(std::string_view file_name);

}  // namespace proctor
