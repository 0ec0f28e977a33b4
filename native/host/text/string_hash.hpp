// Hashes strings under secrets that each process draws for itself, so that nobody can choose keys
// that collide. Every byte counts, however long the string.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <random>
#include <string_view>

namespace safe_sycl::host {

template <class Word>
std::uint64_t word_at(const char* bytes) {
  Word word = 0;
  std::memcpy(&word, bytes, sizeof word);
  return word;
}

// A string of up to 16 bytes. Two of one length are equal exactly if their words are.
struct ShortString {
  static constexpr std::size_t most_bytes = 16;

  std::uint64_t first = 0;
  std::uint64_t second = 0;

  ShortString() = default;

  // The loads overlap, so that none reads past the string and few depend on a branch.
  explicit ShortString(std::string_view text) {
    const char* const start = text.data();
    const std::size_t length = text.size();
    if (length >= 4) {
      const char* const last = start + length - 4;
      const std::size_t inward = length / 8 * 4;
      first = word_at<std::uint32_t>(start) << 32 | word_at<std::uint32_t>(start + inward);
      second = word_at<std::uint32_t>(last) << 32 | word_at<std::uint32_t>(last - inward);
    } else if (length != 0) {
      first = word_at<std::uint8_t>(start) << 16 | word_at<std::uint8_t>(start + length / 2) << 8 |
              word_at<std::uint8_t>(start + length - 1);
    }
  }

  bool operator==(const ShortString&) const = default;
};

class StringHash {
 public:
  static const StringHash& of_process() {
    static const StringHash drawn;
    return drawn;
  }

  std::uint64_t operator()(std::string_view text) const {
    constexpr std::size_t step = ShortString::most_bytes;
    std::uint64_t state = secrets_[1];
    for (std::size_t at = 0; at + step < text.size(); at += step) {
      state = folded_product(word_at<std::uint64_t>(&text[at]) ^ secrets_[0],
                             word_at<std::uint64_t>(&text[at + 8]) ^ state);
    }
    const ShortString end(text.size() > step ? text.substr(text.size() - step) : text);
    state = folded_product(end.first ^ secrets_[0], end.second ^ state);
    return folded_product(state ^ secrets_[2], text.size() ^ secrets_[3]);
  }

 private:
  StringHash() {
    std::random_device random;
    for (std::uint64_t& secret : secrets_) secret = std::uint64_t{random()} << 32 | random();
  }

  static std::uint64_t folded_product(std::uint64_t a, std::uint64_t b) {
    const auto product = static_cast<unsigned __int128>(a) * b;
    return static_cast<std::uint64_t>(product) ^ static_cast<std::uint64_t>(product >> 64);
  }

  std::array<std::uint64_t, 4> secrets_{};
};

}  // namespace safe_sycl::host
