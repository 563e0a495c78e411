#pragma once

#include "sandbox/helpers/messages.hpp"

namespace proctor::init {

struct Orders {
  Request request;
  std::vector<char> text = std::vector<char>(largest_message);
  std::vector<int> streams;
};

// Starts the command of an `Order::run` as a child. Gives the errno of a failed start, or 0.
int launch(Orders& orders, const Bounds& bounds, bool has_own_system, pid_t& pid);

}  // namespace proctor::init
