#include "through_host.hpp"

#include <algorithm>
#include <memory>
#include <vector>

#include "../host/carry.hpp"
#include "../host/execute.hpp"

namespace safe_sycl::device {

Outcome total_on_host(const Execution& execution, std::span<const Region> regions, Stream& stream,
                      const std::atomic<bool>& cancelled) {
  constexpr std::uint64_t piece_rows = std::uint64_t{1} << 22;
  Execution piece = execution;
  piece.carry = std::make_shared<host::Carry>();
  std::vector<Region> copies(execution.inputs.size());
  for (std::uint64_t first = 0;; first += piece_rows) {
    piece.rows = std::min(piece_rows, execution.rows - first);
    piece.segments = {{static_cast<std::int64_t>(piece.rows)}};
    piece.record.first_row = execution.record.first_row + static_cast<std::int64_t>(first);
    piece.record.last = first + piece.rows == execution.rows ? 1 : 0;
    for (std::size_t i = 0; i < copies.size(); ++i) {
      const std::uint64_t bits = execution.program.inputs()[i].bits;
      if (bits == 0 || execution.inputs[i].region == engine::none) continue;
      const Region& own = regions[static_cast<std::size_t>(execution.inputs[i].region)];
      std::byte* const from = own.address() + first * bits / 8;
      Region& copy = copies[i];
      copy.bytes = divide_up(piece.rows * bits, 8);
      if (own.block) {
        if (!copy.host) copy.host = host::shared_pages(copy.bytes);
        stream.download(copy.address(), from, copy.bytes);
        stream.wait();
      } else {
        copy.host = {own.host, from};
      }
      piece.inputs[i] = {static_cast<std::int64_t>(i), 0, static_cast<std::int64_t>(piece.rows)};
    }
    Outcome outcome = host::execute(piece, copies, cancelled);
    if (piece.record.last != 0 || cancelled || !outcome.failures.empty()) return outcome;
  }
}

}  // namespace safe_sycl::device
