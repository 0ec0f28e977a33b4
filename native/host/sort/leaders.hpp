// Finds the first few rows of an order without sorting the others.
#pragma once

#include <cstddef>
#include <cstdint>

#include "../system/pages.hpp"
#include "key_words.hpp"
#include "team.hpp"

namespace safe_sycl::host::sorting {

// The start of the sorted order of `rows` rows. It has at least `wanted` of them, which is from 1
// to rows / 4, unless the keys change meanwhile.
List<std::uint32_t> leaders(Keys keys, std::size_t rows, std::size_t wanted, const Team& team);

}  // namespace safe_sycl::host::sorting
