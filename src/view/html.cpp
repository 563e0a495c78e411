#include "view/html.hpp"

#include <fmt/format.h>

#include "base/installation.hpp"
#include "base/unicode.hpp"
#include "view/page_bundle.hpp"

namespace proctor {

std::string html_escaped(std::string_view text) {
  return replace_all(replace_all(replace_all(printable(text), "&", "&amp;"), "<", "&lt;"), ">",
                     "&gt;");
}

std::string document_element(std::string_view key, const Json& document) {
  // With no "<", nothing in it can end the element or start a comment.
  return fmt::format("<script type=\"application/json\" id=\"{}\">{}</script>\n", key,
                     replace_all(json_line(document), "<", "\\u003c"));
}

Json page_context(std::string_view mode, const OwnWords& words, const std::string& by) {
  return {{"mode", mode},
          {"version", proctor_version()},
          {"headline", words.headline},
          {"text", words.text},
          {"by", by.empty() ? "category" : by}};
}

std::string page_html(std::string_view title, const Json& context) {
  constexpr std::string_view slot = "<!--head-->";
  std::string head = fmt::format("<title>{}</title>\n", html_escaped(title));
  if (text_member(context, "mode") == "hub") {
    head += R"(<link rel="alternate" type="application/rss+xml" href="feed.xml">)";
  }
  std::string page(bundled_page());
  return page.replace(page.find(slot), slot.size(), head + document_element("context", context));
}

}  // namespace proctor
