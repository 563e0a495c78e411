#pragma once

#include "mine/prompt_flags.hpp"

namespace proctor {

struct Complaint {
  std::string title;  // empty if the subject had to go
  std::string body;
};

// What a commit's message says of the problem: without its trailers, references and housekeeping,
// and without what it says of the fix.
Complaint complaint_in(const std::string& written, const Giveaways& giveaways);

}  // namespace proctor
