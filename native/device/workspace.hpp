// Where a program's columns lie while a device works on some of its rows.
#pragma once

#include <atomic>
#include <cstdint>
#include <map>
#include <memory>
#include <span>
#include <vector>

#include "../host/stage_timer.hpp"
#include "launcher.hpp"
#include "pieces.hpp"

namespace safe_sycl::device {

// What stays the same for a whole execution.
struct Context {
  struct TableCopy {
    const std::byte* source = nullptr;
    Array array;
    std::shared_ptr<const Block> memory;
  };

  const Execution& execution;
  std::span<const Region> regions;
  const OpenDevice& device;
  const std::atomic<bool>& cancelled;
  StageTimer& timer;
  // By input, the latest table that had to be copied for the kernels. It serves later pieces too.
  mutable std::map<std::size_t, TableCopy> tables{};
};

class Workspace : public Launcher {
 public:
  explicit Workspace(const Context& context)
      : Launcher(context.device, context.execution.kernels, context.cancelled), context_(context) {}

  [[nodiscard]] const Execution& execution() const { return context_.execution; }
  [[nodiscard]] const Program& program() const { return execution().program; }

  // The piece with every input where kernels can read it. A column is aligned to `rows_at_once` of
  // its elements, and to the card's widest load. Only a bitmap then has a `start`.
  Piece bring(Piece piece, std::uint64_t rows_at_once);
  // The input of a piece that has been brought. Empty for `none`, or if it is left out.
  [[nodiscard]] Array input(const Piece& piece, std::int64_t index) const;

  // Room for `rows` of an output from row `first` on. The kernel may write `unit` bytes at a time,
  // and the array is a whole number of those. Of a bitmap, the first byte holds the earlier bits.
  Array output(std::int64_t index, std::uint64_t first, std::uint64_t rows, std::uint64_t unit = 1);
  // Starts to bring back the outputs that the device could not write directly.
  void write_back();

 private:
  struct Detour {
    std::byte* to;
    bool on_device;
    Array from;
  };

  Array copy_of_table(std::size_t input, const Extent& table, bool on_device);

  const Context& context_;
  std::vector<Detour> detours_;
};

}  // namespace safe_sycl::device
