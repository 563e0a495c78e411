#include "slurm/sealing.hpp"

#include <array>

#include <openssl/evp.h>

namespace proctor::slurm {
namespace {

using Cipher = std::unique_ptr<EVP_CIPHER_CTX, decltype(&EVP_CIPHER_CTX_free)>;

constexpr int tag_bytes = 16;
// Each message has a key of its own, so one nonce serves.
constexpr std::array<unsigned char, 12> nonce{};

const unsigned char* bytes_of(std::string_view text) {
  return reinterpret_cast<const unsigned char*>(text.data());
}

unsigned char* buffer_of(std::string& text) {
  return reinterpret_cast<unsigned char*>(text.data());
}

// Sets `tag` when it encrypts, and checks it when it does not.
Result<std::string> apply_cipher(bool encrypts, const std::string& key_material,
                                 std::string_view input, std::string& tag) {
  std::array<unsigned char, 32> key{};
  std::string output(input.size(), '\0');
  const Cipher cipher(EVP_CIPHER_CTX_new(), EVP_CIPHER_CTX_free);
  const auto pass_tag = [&](int direction) {
    return EVP_CIPHER_CTX_ctrl(cipher.get(), direction, tag_bytes, tag.data()) == 1;
  };
  int length = 0;
  const bool worked = cipher &&
                      EVP_Digest(key_material.data(), key_material.size(), key.data(), nullptr,
                                 EVP_sha256(), nullptr) == 1 &&
                      EVP_CipherInit(cipher.get(), EVP_aes_256_gcm(), key.data(), nonce.data(),
                                     encrypts ? 1 : 0) == 1 &&
                      EVP_CipherUpdate(cipher.get(), buffer_of(output), &length, bytes_of(input),
                                       static_cast<int>(input.size())) == 1 &&
                      (encrypts || pass_tag(EVP_CTRL_GCM_SET_TAG)) &&
                      EVP_CipherFinal_ex(cipher.get(), buffer_of(output) + length, &length) == 1 &&
                      (!encrypts || pass_tag(EVP_CTRL_GCM_GET_TAG));
  if (worked) return output;
  return failure(encrypts ? "cannot seal a message"
                          : "a sealed message is damaged, or is another's");
}

}  // namespace

Result<KeyPair> KeyPair::generate() {
  std::shared_ptr<EVP_PKEY> pair(EVP_PKEY_Q_keygen(nullptr, nullptr, "X25519"), EVP_PKEY_free);
  std::string public_key(public_bytes, '\0');
  std::size_t length = public_key.size();
  if (!pair || EVP_PKEY_get_raw_public_key(pair.get(), buffer_of(public_key), &length) != 1) {
    return failure("OpenSSL cannot make an X25519 key");
  }
  return KeyPair(std::move(pair), std::move(public_key));
}

Result<std::string> KeyPair::agree_with(std::string_view other_public_key) const {
  const std::shared_ptr<EVP_PKEY> other(
      EVP_PKEY_new_raw_public_key(EVP_PKEY_X25519, nullptr, bytes_of(other_public_key),
                                  other_public_key.size()),
      EVP_PKEY_free);
  const std::shared_ptr<EVP_PKEY_CTX> context(EVP_PKEY_CTX_new(pair_.get(), nullptr),
                                              EVP_PKEY_CTX_free);
  std::string secret(public_bytes, '\0');
  std::size_t length = secret.size();
  if (!other || !context || EVP_PKEY_derive_init(context.get()) != 1 ||
      EVP_PKEY_derive_set_peer(context.get(), other.get()) != 1 ||
      EVP_PKEY_derive(context.get(), buffer_of(secret), &length) != 1) {
    return failure("this is not an X25519 public key");
  }
  return secret;
}

// The sender's public key, the tag, and then the cipher text.
Result<std::string> KeyPair::seal_for(std::string_view public_key, std::string_view message) {
  const KeyPair sender = TRY(generate());
  std::string material = TRY(sender.agree_with(public_key));
  material.append(sender.public_key_).append(public_key);
  std::string tag(tag_bytes, '\0');
  const std::string text = TRY(apply_cipher(true, material, message, tag));
  return sender.public_key_ + tag + text;
}

Result<std::string> KeyPair::unseal(std::string_view sealed) const {
  if (sealed.size() < public_bytes + tag_bytes) return failure("a sealed message is cut short");
  const std::string_view sender = sealed.substr(0, public_bytes);
  std::string material = TRY(agree_with(sender));
  material.append(sender).append(public_key_);
  std::string tag(sealed.substr(public_bytes, tag_bytes));
  return apply_cipher(false, material, sealed.substr(public_bytes + tag_bytes), tag);
}

}  // namespace proctor::slurm
