#pragma once

#include <memory>
#include <string>

#include "base/result.hpp"

struct evp_pkey_st;

// Messages that only one process can read, by X25519 and AES-256-GCM.
namespace proctor::slurm {

// Its private half never leaves this process's memory.
class KeyPair {
 public:
  static constexpr std::size_t public_bytes = 32;

  static Result<KeyPair> generate();

  [[nodiscard]] const std::string& public_key() const { return public_key_; }
  // Fails unless the message was sealed for this pair, and is unchanged.
  [[nodiscard]] Result<std::string> unseal(std::string_view sealed) const;
  static Result<std::string> seal_for(std::string_view public_key, std::string_view message);

 private:
  KeyPair(std::shared_ptr<evp_pkey_st> pair, std::string public_key)
      : pair_(std::move(pair)), public_key_(std::move(public_key)) {}
  [[nodiscard]] Result<std::string> agree_with(std::string_view other_public_key) const;

  std::shared_ptr<evp_pkey_st> pair_;
  std::string public_key_;
};

}  // namespace proctor::slurm
