// Writes times as counts of a type's unit, from 1970 for dates and timestamps.
#pragma once

#include "description.hpp"
#include "time_text.hpp"

namespace safe_sycl::host::values {

// Writes an instant or a duration that is given in quarters of a nanosecond.
Verdict write_quarters(__int128_t quarters, const Target& target, std::byte* out);

// A time with no offset is on the zone's clocks, and a date alone is the start of that day there.
// For a column of dates it is the written day that counts, whatever the offset.
Verdict write_time(const WrittenTime& time, const Target& target, const Zone& zone, std::byte* out);

// The quick way for '2026-03-01' and '2026-03-01T12:00:00', with any fraction and offset. It fails
// for other text and for every refusal, which are left to `read_time` and `write_time`.
bool write_plain_time(std::string_view text, const Target& target, const Zone& zone,
                      std::byte* out);

}  // namespace safe_sycl::host::values
