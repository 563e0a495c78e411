#include "cli/output.hpp"
#include "cli/progress.hpp"
#include "cli/release.hpp"

namespace proctor::cli {
namespace {

Result<Audit> verify_with_progress(const VerifyOptions& options, const Session& session) {
  VerifyRequest request = options.request;
  request.machine = machine_options(options.machine);
  Progress progress;
  return verify_bundle(request, session.cancellation, progress);
}

}  // namespace

Result<Exit> verify(const VerifyOptions& options, const Session& session) {
  const Audit audit = TRY(verify_with_progress(options, session));
  TRY(print(session.json ? json_document(audit_json(audit)) : audit_text(audit)));
  if (!audit.faults.empty()) return Exit::said_no;
  if (audit.needs_network.empty()) return audit.verified() ? Exit::done : Exit::unfinished;
  return bad_input({}, "some environments are neither in the bundle nor in the cache",
                   "give --rebuild to build them. That runs the bundle's set-up commands in a "
                   "sandbox, with this machine's network and your package managers' settings");
}

}  // namespace proctor::cli
