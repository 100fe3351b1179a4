// The problems of `leitai suite`. `./dev bench forced-wins xiangqi` makes them.
#pragma once

#include <string_view>

namespace leitai::xiangqi {

inline constexpr std::string_view kForcedWins = R"epd(
7r1/4k4/b7R/2p3p2/p8/2B3B2/2P1NnP2/9/3K5/5A3 b - - 0 39 bm h9d9; id "a win in 3";
4k1r2/3na4/b1c5C/p1p6/6p2/1c2p4/P1P3P1P/R2AK4/9/1NBA2BNR b - - 2 15 bm c7e7 e4e3; id "a win in 3";
2b2Rbn1/4k4/2r6/1C7/1P7/1p7/2r3P1R/B8/5K3/5A1c1 w - - 1 29 bm i3i8 f9f8; id "a win in 3";
r5b2/4ak3/2P1b4/4p1pP1/P8/4P4/6P2/B3r4/3KA4/R4A1NR b - - 0 21 bm a9d9; id "a win in 3";
7r1/9/4k4/5R3/6P1p/7C1/8P/8B/p2K5/2B2A3 b - - 1 38 bm h9d9; id "a win in 3";
1nba1kb2/9/9/2N5p/P6c1/2B6/2r6/9/4K4/7R1 w - - 0 35 bm h0f0; id "a win in 3";
6b2/5k3/2r3n2/2p5p/R8/2P3B1P/P1R1P4/N8/3KAr2N/6B2 b - - 2 28 bm c7d7; id "a win in 3";
5a3/3k5/b3P4/6r2/1P7/8p/8P/7r1/2R2K3/6B2 w - - 0 37 bm c1d1; id "a win in 3";
1n1akab1R/9/8r/2p1p1p2/p1b1c3p/6P2/P1P2C2P/2C1B3N/9/2BK1A2R b - - 2 15 bm i7d7; id "a win in 3";
3aka1n1/3r5/b4P3/p1p5p/1r4P2/7C1/P1P5P/3A2N1B/R8/1NBK1A2R b - - 0 16 bm d8d2; id "a win in 4";
1R7/9/4k4/6p2/r3P3p/6P2/5r1c1/8B/4K4/9 w - - 11 41 bm b9e9 e5e6; id "a win in 4";
1R4b2/4k4/9/R8/p8/6p1r/P2p5/4B4/2c1K4/2Br5 w - - 0 32 bm a6a8 b9b8; id "a win in 3";
2ba1k3/9/2c6/p1p3p1r/8p/2r3B2/P5P1P/2Nc5/4R4/4KA1N1 w - - 3 20 bm e1f1; id "a win in 4";
2ba2b2/9/5k3/4P4/P1p6/5Np2/2n6/5A3/9/4K4 w - - 6 36 bm e6f6; id "a win in 4";
5ab2/5k3/r8/1rp6/p1b3P2/8R/P1P3P2/4K4/3R2N2/1NBA1AB2 b - - 5 25 bm a7e7; id "a win in 4";
4k3r/R8/9/2p1P4/p5P2/9/r8/4KA3/9/9 w - - 0 48 bm a8a9; id "a win in 4";
5abn1/3k5/9/1P1P3c1/5rb2/6P2/8p/9/9/R1nAK1B2 w - - 8 45 bm a0a8; id "a win in 4";
5a3/3ra4/b4k3/p3p3p/1n2P1r2/2R6/P7P/5A3/4K3R/2B2A1N1 w - - 4 30 bm c4f4; id "a win in 4";
3rka3/3na4/9/2P3R1p/p1b1P4/P1R2p2P/9/B8/3KC4/3N5 b - - 0 27 bm d8e6; id "a win in 4";
4k4/2R6/8b/p2P4p/9/1r7/2P6/4Bp2N/3K5/2R6 b - - 1 42 bm b4d4; id "a win in 4";
r1bk1ab2/8r/6n2/p8/6p1p/1cB2p3/P5P1P/5c2N/N1R3R2/3AKAB2 w - - 2 19 bm c1d1 g1d1; id "a win in 4";
3a5/9/4k4/2p6/C1b4P1/Pr4R2/2P1P4/4B4/3KR4/1N5r1 b - - 0 38 bm b4b1; id "a win in 4";
3a1abn1/r8/3k4r/2P1P1p1p/9/9/5CP1P/3c5/6N2/1NB1K1B2 w - - 2 21 bm f3d3 e6d6; id "a win in 4";
5k3/4r4/4b4/2n1p2r1/2pR4P/P8/2P1P4/1R2K4/9/3A5 w - - 1 42 bm b2b9 d5f5; id "a win in 4";
)epd";

}  // namespace leitai::xiangqi
