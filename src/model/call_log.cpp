#include "model/call_log.hpp"

#include <fcntl.h>
#include <unistd.h>

#include "base/digest.hpp"
#include "base/files.hpp"

namespace proctor {
namespace {

constexpr const char* voucher_suffix = ".call";
constexpr std::size_t room_for_line = 4 * kibibyte;

Result<> write_voucher(const fs::path& voucher, int flags, std::string_view bytes) {
  const UniqueFd file = TRY(open_file(voucher, O_WRONLY | flags));
  return write_all(file.get(), bytes, voucher);
}

}  // namespace

Result<fs::path> CallLog::begin_call() {
  if (voucher_folder_.empty()) return fs::path();
  if (auto earlier = fault()) return failure(std::move(*earlier));
  fs::path voucher = voucher_folder_ / (random_hex(6) + voucher_suffix);
  const Result<> made = write_voucher(voucher, O_CREAT | O_EXCL, std::string(room_for_line, '\0'));
  if (made) return voucher;
  withdraw(voucher);
  const std::scoped_lock lock(mutex_);
  fault_ = made.error().cause;
  return Failure(made.error());
}

void CallLog::withdraw(const fs::path& voucher) { unlink(voucher.c_str()); }

void CallLog::end_call(const fs::path& voucher, const std::string& line) {
  if (!file_) return;
  std::unique_lock lock(mutex_);
  // After a line that was cut short, the next could not be read either.
  const Result<> written = fault_ ? failure(*fault_) : write_all(file_.get(), line, call_log_file);
  if (!written) fault_ = written.error().cause;
  lock.unlock();
  if (voucher.empty()) return;
  if (written && fdatasync(file_.get()) == 0) {
    withdraw(voucher);
  } else if (!written) {
    std::ignore = write_voucher(voucher, 0, line);
  }
}

std::optional<std::string> CallLog::fault() const {
  const std::scoped_lock lock(mutex_);
  return fault_;
}

bool records_calls(std::string_view file_name) {
  return file_name == call_log_file || file_name.ends_with(voucher_suffix);
}

}  // namespace proctor
