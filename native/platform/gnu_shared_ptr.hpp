// The shared_ptr of libstdc++, which V8 takes and gives on Linux. The cross compiler has only
// libc++, whose shared_ptr counts its owners differently, so there the type is spelt out. Its
// layout cannot change, because it is compiled into every program that has ever used libstdc++.
#pragma once

#include <atomic>
#include <memory>
#include <typeinfo>
#include <utility>

namespace safe_sycl::platform {

#ifdef __GLIBCXX__

using GnuSharedPtr = std::shared_ptr<void>;

inline std::shared_ptr<void> from_gnu(GnuSharedPtr pointer) { return pointer; }

#else

class GnuSharedPtr {
 public:
  explicit GnuSharedPtr(std::shared_ptr<void> owner)
      : object_(owner.get()), counts_(new Counts(std::move(owner))) {}
  GnuSharedPtr(GnuSharedPtr&& other) noexcept
      : object_(other.object_), counts_(std::exchange(other.counts_, nullptr)) {}
  GnuSharedPtr& operator=(GnuSharedPtr&&) = delete;

  ~GnuSharedPtr() {
    if (counts_ == nullptr || --counts_->owners != 0) return;
    counts_->free_object();
    if (--counts_->watchers == 0) counts_->free_counts();
  }

  [[nodiscard]] void* get() const { return object_; }

 private:
  // The order of the functions and of the two counts is libstdc++'s. When V8 made the pointer, the
  // functions are V8's own, and there is no `owner`.
  struct Counts {
    explicit Counts(std::shared_ptr<void> given) : owner(std::move(given)) {}
    virtual ~Counts() = default;
    virtual void free_object() noexcept { owner.reset(); }
    virtual void free_counts() noexcept { delete this; }
    virtual void* deleter(const std::type_info& /*type*/) noexcept { return nullptr; }

    std::atomic<int> owners{1};
    // One for each weak pointer, and one for all the owners together.
    std::atomic<int> watchers{1};
    std::shared_ptr<void> owner;
  };

  void* object_;
  Counts* counts_;
};

inline std::shared_ptr<void> from_gnu(GnuSharedPtr pointer) {
  const auto held = std::make_shared<GnuSharedPtr>(std::move(pointer));
  return {held, held->get()};
}

#endif

}  // namespace safe_sycl::platform
