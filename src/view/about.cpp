#include "view/about.hpp"

#include "base/files.hpp"
#include "base/settings.hpp"
#include "http/message.hpp"

namespace proctor {
namespace {

OwnWords own_words_in(const Settings& table) {
  return {.headline = table.text("headline"), .text = table.text("text")};
}

}  // namespace

OwnWords About::page_of(const fs::path& source) const {
  const auto found = pages.find(real_path(source));
  return found == pages.end() ? OwnWords() : found->second;
}

Result<About> read_about(const fs::path& file) {
  if (file.empty()) return {};
  const Settings settings(TRY(read_toml_file(file)));
  settings.allow_only({"format", "headline", "text", "url", "page"});
  settings.expect_format(1);
  About about{.whole = own_words_in(settings), .url = settings.text("url")};
  if (!about.url.empty() && !http::Url::parse(about.url)) {
    settings.reject("url", "this is not the address of a site",
                    "write it as in \"https://example.com/results/\"");
  }
  if (!about.url.empty() && !about.url.ends_with('/')) about.url += '/';
  for (const Settings& page : settings.tables("page")) {
    page.allow_only({"of", "headline", "text"});
    std::ignore = page.required_text("of");
    if (!is_folder(page.path("of"))) {
      page.reject("of", "there is no such folder",
                  "name a run or a release, relative to this file");
    } else if (!about.pages.emplace(real_path(page.path("of")), own_words_in(page)).second) {
      page.reject("of", "another page is of the same folder", "keep one of them");
    }
  }
  TRY(settings.verdict());
  return about;
}

}  // namespace proctor
