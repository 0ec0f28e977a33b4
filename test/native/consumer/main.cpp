#include <iostream>
#include <safe_numbers/iostream.hpp>
#include <safe_numbers/unsigned_integers.hpp>

int main() { std::cout << saturating_add(safe_numbers::u8{200}, safe_numbers::u8{100}); }
