#pragma once

#include "cli/verbs.hpp"
#include "view/request.hpp"

// The verbs and formats that show results as a page.
namespace proctor::cli {

struct ViewOptions {
  ViewRequest request;
  std::optional<int> port;
};

Result<Exit> view(const ViewOptions& options, const Session& session);
Result<Exit> report_html(const ReportOptions& options);
Result<Exit> report_site(const ReportOptions& options, const Session& session);

}  // namespace proctor::cli
