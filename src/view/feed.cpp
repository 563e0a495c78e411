#include "view/feed.hpp"

#include <sstream>

#include <pugixml.hpp>

#include "base/time.hpp"
#include "report/sheets.hpp"
#include "view/html.hpp"

namespace proctor {
namespace {

pugi::xml_node add_element(pugi::xml_node parent, const char* name, std::string_view text) {
  const pugi::xml_node element = parent.append_child(name);
  element.text() = xml_safe(text).c_str();
  return element;
}

// Readers take a description for HTML.
void add_description(pugi::xml_node parent, const Strings& paragraphs) {
  std::string html;
  for (const std::string& text : paragraphs) {
    if (!text.empty()) html += "<p>" + html_escaped(text) + "</p>";
  }
  add_element(parent, "description", html);
}

// Some readers take a title for HTML and some for text, so it gets brackets that are markup to
// none.
void add_title(pugi::xml_node parent, std::string_view text) {
  add_element(parent, "title", replace_all(replace_all(text, "<", "\u2039"), ">", "\u203A"));
}

void add_date(pugi::xml_node item, const std::string& time) {
  if (const std::optional<Moment> moment = parse_moment(time))
    add_element(item, "pubDate", format_moment(*moment, "%a, %d %b %Y %H:%M:%S GMT"));
}

}  // namespace

std::string rss_feed(const OwnWords& site, const std::string& url,
                     const std::vector<FeedItem>& items) {
  pugi::xml_document document;
  pugi::xml_node rss = document.append_child("rss");
  rss.append_attribute("version") = "2.0";
  pugi::xml_node channel = rss.append_child("channel");
  add_title(channel, site.headline);
  add_element(channel, "link", url + "index.html");
  add_description(channel, {site.text.empty() ? site.headline : site.text});
  add_element(channel, "generator", "proctor");
  if (!url.empty()) {
    rss.append_attribute("xmlns:atom") = "http://www.w3.org/2005/Atom";
    pugi::xml_node self = channel.append_child("atom:link");
    self.append_attribute("href") = xml_safe(url + "feed.xml").c_str();
    self.append_attribute("rel") = "self";
    self.append_attribute("type") = "application/rss+xml";
  }
  for (const FeedItem& item : items) {
    const pugi::xml_node node = channel.append_child("item");
    add_title(node, item.title);
    add_element(node, "link", url + item.path);
    add_element(node, "guid", item.id).append_attribute("isPermaLink") = "false";
    add_date(node, item.time);
    add_description(node, item.paragraphs);
  }
  std::ostringstream text;
  document.save(text, "  ");
  return text.str();
}

}  // namespace proctor
