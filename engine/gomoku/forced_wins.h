// The problems of `leitai suite`. `./dev bench forced-wins gomoku` makes them.
#pragma once

#include <string_view>

namespace leitai::gomoku {

inline constexpr std::string_view kForcedWins = R"epd(
f10h7i7j9h12h11h9j6i11e10d8f11g11i14i8g9g8f7d11k13h8m15g10e9l15 bm g12; id "a win in 3";
e3f5c2d6f1c7f8b9c1e6b2d7e4a3c8c3a10e5g3b10i4e7c5j2h7h9j9d4g5i10 bm f4; id "a win in 4";
m11l7i10j12k7k8n7i9j9l5k11l11l13l14k13h11i6l9g10i12l10m7i13h10j11g11l8f10j8i7k10 bm f12; id "a win in 4";
k6k11l11i9j9h10j11k13j10l10k5l7i5g3k8i12m8h8h4o7i7 bm m9; id "a win in 4";
h6g8i8h9f5g6h7g9i5g11i12f10h3i10 bm h5; id "a win in 3";
f1b1e1c1d5c2c5e6g6d7f5f3h3f4g1e8c4h2e3a3c3i2b3e4h4 bm e5; id "a win in 3";
h13i8i9h10j13i12k9j7j10h11g11h14h12f11k11m8f9j15f12l11e13j11k12o8g12g9i10l12h9 bm k10; id "a win in 3";
e10g12e8e13h11g13g15f13c8e12c11d11g8f10d10b13 bm f8; id "a win in 3";
a8e10e7f5f6d8c10d4c5h4a10g4e9b6h5g10f7g2g8f3i11h11c8h6e6 bm e4; id "a win in 3";
l11i12k13l15h12i13i14i10j13j11i9k10k8j12f11i15m11h7g9m10g10h11k9h10m15i11f12j15 bm h9 h15; id "a win in 3";
i5h4j6i4h6i6f3f5g8d4f4f6h1i3j7f2g6h2e5h5k8m9j3d6n8i2e7g1 bm j4; id "a win in 3";
k11j9g14i9k9j11f15l11l10m11n10i10i13i11h9l8h10f13h7k6i12e13o9h15j6m8m10h12j8 bm i7 h11; id "a win in 4";
j7i5h6k6k5l9i6i8k7f7i4j9j11l5m5i7i9g9g5o5j5h7h11d6 bm j8; id "a win in 4";
b3d8e3f4c4c5d9e5d6e2c8b4g4c2a3e4c6f6e7a2b9d7f7h8h4d3 bm e6; id "a win in 6";
i6i2k3h3j4g3g6k2i3h6f2f3f5f4i4h5m4m2k1j7k6g5 bm k4 i7; id "a win in 4";
l11o15l13o14k15j11j15k14n12n15n14h14m13k11m12k12m11h15l9i12i14 bm k10; id "a win in 5";
h11g8i11f9e11i12k13j12k12h10e9k10l12f7l13f10 bm f11; id "a win in 6";
j7l7h10i9m8f10l6g8o6k10g10i8k4l9e8h9h7k5d9e9m7j6g9i12k9d7h11j10o5h6j11g7 bm n6; id "a win in 4";
h14k11h12k14g10i13m10n12j10i12o11g13i14f10o10f11j12e9l11f7l12i10h13 bm f9 i9; id "a win in 8";
c7a8f5a6a3a7f7e5c6h5g3f3j3g6b4g4g7e4 bm e7; id "a win in 4";
l7k5j7m7l3m9j5m4k10n8m6l8n1n6h5g5 bm k4; id "a win in 4";
i11j9n10l13m10j8g12l10l12i8j10m13m11n12o10k12n14m12g8k11k9 bm k10; id "a win in 4";
i5i9f10h9d10h12j9k11i8c9f11f12e10h14g9m11f13l10f14c8e11 bm j12; id "a win in 6";
l7i7m10m8i8k5k11h7m6j8i5o9n7f7l9o8 bm j7; id "a win in 11";
)epd";

}  // namespace leitai::gomoku
