#pragma once

#include <vector>

#include "view/about.hpp"

namespace proctor {

// All of it is plain text.
struct FeedItem {
  std::string title;
  std::string path;  // within the site
  std::string id;    // the same each time that the site is written
  std::string time;  // in ISO 8601
  std::vector<std::string> paragraphs;
};

// RSS 2.0. Its links are relative if `url` is empty.
std::string rss_feed(const OwnWords& site, const std::string& url,
                     const std::vector<FeedItem>& items);

}  // namespace proctor
