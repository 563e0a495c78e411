#include "slurm/account.hpp"

#include <fcntl.h>

#include "base/files.hpp"
#include "slurm/submission.hpp"

namespace proctor::slurm {
namespace {

// A file is rewritten in place at one size, which a full disk allows and NFS shows at once.
constexpr std::size_t statement_bytes = 4 * kibibyte;

struct Statement {
  Outlay outlay;
  bool is_final = false;
};

class FolderAccount final : public SharedAccount {
 public:
  FolderAccount(fs::path folder, std::string own_name)
      : folder_(std::move(folder)), own_name_(std::move(own_name)) {}
  FolderAccount(const FolderAccount&) = delete;
  // NOLINTNEXTLINE(bugprone-exception-escape): only for want of memory.
  ~FolderAccount() override {
    own_.is_final = true;
    std::ignore = write_statement();
  }

  void publish(const Outlay& own) override {
    own_.outlay = own;
    if (const Result<> written = write_statement(); !written) fault_ = written.error().cause;
  }

  Outlay read_others() override {
    for (const std::string& name : names_in(folder_)) {
      if (name != own_name_ && !others_[name].is_final) read_statement(name, others_[name]);
    }
    Outlay sum{.count_lost = fault_};
    for (const auto& [name, statement] : others_) {
      sum.usd += statement.outlay.usd;
      if (!sum.count_lost) sum.count_lost = statement.outlay.count_lost;
    }
    return sum;
  }

  [[nodiscard]] Result<> write_statement() const {
    if (own_name_.empty()) return {};
    std::string text = json_line({{"usd", own_.outlay.usd},
                                  {"count_lost", abridge(own_.outlay.count_lost.value_or(""), 500)},
                                  {"final", own_.is_final}});
    text.resize(statement_bytes, ' ');
    const UniqueFd file = TRY(open_file(folder_ / own_name_, O_WRONLY | O_CREAT));
    return write_all(file.get(), text, folder_ / own_name_);
  }

 private:
  // One that is caught half written leaves what was known.
  void read_statement(const std::string& name, Statement& known) const {
    const Json json = read_json_file(folder_ / name).value_or(Json());
    if (!member(json, "usd").is_number()) return;
    known.outlay.usd = member(json, "usd").get<double>();
    if (std::string why = text_member(json, "count_lost"); !why.empty()) {
      known.outlay.count_lost = std::move(why);
    }
    known.is_final = member(json, "final") == true;
  }

  fs::path folder_;
  std::string own_name_;
  Statement own_;
  std::optional<std::string> fault_;
  std::map<std::string, Statement> others_;
};

}  // namespace

Result<std::unique_ptr<SharedAccount>> open_account(const fs::path& folder,
                                                    const std::string& own_name) {
  auto account = std::make_unique<FolderAccount>(folder, own_name);
  TRY(account->write_statement());
  return account;
}

}  // namespace proctor::slurm
