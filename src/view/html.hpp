#pragma once

#include "base/json.hpp"
#include "view/about.hpp"

namespace proctor {

std::string html_escaped(std::string_view text);

// An element that holds a document as data, whatever its texts are.
// Requires: `key` needs no escaping.
std::string document_element(std::string_view key, const Json& document);

// What a page knows before it asks for anything. `mode` is "served", "file", "site" or "hub".
Json page_context(std::string_view mode, const OwnWords& words, const std::string& by);

// The page. Elements that are added to its end load after it is first drawn.
std::string page_html(std::string_view title, const Json& context);

}  // namespace proctor
