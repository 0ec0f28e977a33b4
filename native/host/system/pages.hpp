// The host's memory. The system grants more than it has and kills the process later, so what we
// take is counted against a limit, and running out is an error instead.
#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <new>
#include <utility>
#include <vector>

namespace safe_sycl::host {

void limit_memory(std::uint64_t bytes);

// The memory is aligned to 64 bytes, and is not zeroed. Throws std::bad_alloc.
void* take_memory(std::size_t bytes);
void return_memory(void* memory, std::size_t bytes) noexcept;

// The two halves of return_memory, for memory that is handed to JavaScript. It stops counting
// against the limit at once, and is freed when its buffer is collected.
void disown_memory(std::size_t bytes) noexcept;
void free_memory(void* memory, std::size_t bytes) noexcept;

// Owns what take_memory gave.
class Pages {
 public:
  Pages() = default;
  explicit Pages(std::size_t bytes)
      : memory_(static_cast<std::byte*>(take_memory(bytes)), Return{bytes}) {}

  [[nodiscard]] std::byte* data() const { return memory_.get(); }
  [[nodiscard]] std::size_t size() const { return memory_.get_deleter().bytes; }

  // Gives up the memory, which the caller must later pass to free_memory.
  std::byte* disown() {
    disown_memory(size());
    return memory_.release();
  }

  template <class T>
  [[nodiscard]] T* as() const {
    return reinterpret_cast<T*>(data());
  }

 private:
  struct Return {
    std::size_t bytes;
    void operator()(std::byte* memory) const { return_memory(memory, bytes); }
  };

  std::unique_ptr<std::byte, Return> memory_{nullptr, Return{0}};
};

inline std::shared_ptr<std::byte> shared_pages(std::size_t bytes) {
  const auto pages = std::make_shared<Pages>(bytes);
  return {pages, pages->data()};
}

template <class T>
struct Counted {
  using value_type = T;

  Counted() = default;
  template <class Other>
  explicit Counted(const Counted<Other>& /*other*/) {}

  T* allocate(std::size_t count) { return static_cast<T*>(take_memory(count * sizeof(T))); }
  void deallocate(T* memory, std::size_t count) { return_memory(memory, count * sizeof(T)); }
  bool operator==(const Counted& /*other*/) const = default;
};

// A vector that counts against the limit. Use it for anything that grows with the data.
template <class T>
using List = std::vector<T, Counted<T>>;

}  // namespace safe_sycl::host
