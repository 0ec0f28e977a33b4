#include "table_mirror.hpp"

#include <algorithm>
#include <utility>

namespace safe_sycl::device {

TableMirror::TableMirror(const Extent& table)
    : source_(table.data),
      region_{{}, host::shared_pages(table.bytes), table.bytes},
      has_page_(divide_up(table.bytes, page_bytes)) {}

void TableMirror::fetch_all(Stream& stream) {
  if (std::exchange(has_all_, true)) return;
  stream.download(region_.address(), source_, region_.bytes);
  stream.wait();
}

void TableMirror::fetch(Stream& stream, std::span<const std::uint64_t> indexes,
                        std::uint64_t element_bytes) {
  for (const std::uint64_t index : indexes) {
    if (has_all_ || index >= region_.bytes / element_bytes) continue;
    const std::uint64_t page = index * element_bytes / page_bytes;
    if (has_page_[page]) continue;
    has_page_[page] = true;
    const std::uint64_t start = page * page_bytes;
    stream.download(region_.address() + start, source_ + start,
                    std::min(page_bytes, region_.bytes - start));
  }
  stream.wait();
}

}  // namespace safe_sycl::device
