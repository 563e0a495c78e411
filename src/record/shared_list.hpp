#pragma once

#include <memory>
#include <vector>

#include "base/json.hpp"

namespace proctor {

// A list whose copies share their items until one of them is changed.
template <typename Item>
class SharedList {
 public:
  SharedList() = default;
  SharedList(std::initializer_list<Item> items) : SharedList(std::vector<Item>(items)) {}
  explicit SharedList(std::vector<Item> items)
      : items_(std::make_shared<std::vector<Item>>(std::move(items))) {}

  [[nodiscard]] const std::vector<Item>& items() const {
    static const std::vector<Item> none;
    return items_ ? *items_ : none;
  }
  [[nodiscard]] auto begin() const { return items().begin(); }
  [[nodiscard]] auto end() const { return items().end(); }
  [[nodiscard]] bool empty() const { return items().empty(); }
  [[nodiscard]] std::size_t size() const { return items().size(); }

  std::vector<Item>& edit() {
    if (items_.use_count() != 1) items_ = std::make_shared<std::vector<Item>>(items());
    return *items_;
  }

 private:
  std::shared_ptr<std::vector<Item>> items_;
};

template <typename Item>
void to_json(Json& json, const SharedList<Item>& list) {
  json = list.items();
}

template <typename Item>
void from_json(const Json& json, SharedList<Item>& list) {
  list = SharedList(json.get<std::vector<Item>>());
}

}  // namespace proctor
