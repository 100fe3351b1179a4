/** @type {Record<string, string>} The help of jobs' flags, for the form. */
export const CHINESE_FLAGS = {
  "games for each pairing": "每组对阵的局数",
  "only the first engine meets the others": "只让第一个引擎与其余引擎对弈",
  "the engine that is rated 0": "等级分定为 0 的引擎",
  "search each move to this depth": "每步搜索到此深度",
  "search this many nodes for each move": "每步搜索这么多节点",
  "the time for each move, such as 100ms; with --tc, a cap on it":
    "每步用时，如 100ms；与 --tc 同用时为每步上限",
  "a clock, in seconds: 10+0.1, or 40/60 for moves in a period":
    "时限，以秒计：10+0.1，或按时段计的 40/60",
  "the game": "棋种",
  "The game": "棋种",
  "xiangqi: the occurrence of a position at which it is judged": "象棋：局面第几次出现时裁决",
  "xiangqi: a perpetual chase loses": "象棋：长捉判负",
  "xiangqi: the plies without a capture that draw": "象棋：多少步未吃子判和",
  "gomoku: what wins": "五子棋：胜利条件",
  "gomoku: the board's width": "五子棋：棋盘宽度",
  "what every random choice follows from": "决定所有随机选择的种子",
  "how long a program may take to get ready": "程序启动就绪的最长时间",
  "a label for the job": "任务的名称",
  "jobs of higher priority get the workers first": "优先级高的任务先得到工作机",
  "In a fleet": "集群",
  "the job's weight among jobs of its own priority": "任务在同优先级任务中的权重",
  "the length of openings that are made from the seed, or to which a book's are cut":
    "由种子生成的开局的步数，或开局库截取的步数",
  Openings: "开局",
  "the book's encoding, such as gbk or big5": "开局库的编码，如 gbk 或 big5",
  "the order in which a book is played": "开局库的使用顺序",
  "once a book is played out, play it turned and mirrored": "开局库用完后，使用其旋转和镜像",
  "draw a game at this many plies, the opening's included": "达到此步数（含开局）判和",
  "The referee": "裁判",
  "end a game once both engines put one side this far behind":
    "双方引擎都认为一方落后这么多时结束对局",
  "consecutive moves for which both engines must agree": "双方引擎须连续一致的回合数",
  "draw a game once both engines score this near to 0": "双方引擎的评分都这样接近 0 时判和",
  "the first move at which a game may be drawn by its scores": "最早可按评分判和的回合",
  "stretch times by how much slower each worker is than a reference machine":
    "按各工作机比参考机器慢的倍数放宽时间",
  "how far past its time an engine may go": "允许引擎超时多久",
  "how long a program with no time limit may think before it counts as hung":
    "没有时间限制的程序思考多久后算作无响应",
  "Elo bounds of [0, 5] or of [-5, 0]": "Elo 界限取 [0, 5] 或 [-5, 0]",
  "the Elo difference at which the test should fail": "检验应判为未通过的 Elo 差",
  "the Elo difference at which the test should pass": "检验应判为通过的 Elo 差",
  "the chance of passing at elo0": "Elo 差为 elo0 时通过的概率",
  "the chance of failing at elo1": "Elo 差为 elo1 时未通过的概率",
  "the kind of Elo in the bounds": "界限所用的 Elo 类型",
  "games after which the test is inconclusive": "达到此局数仍无结论则停止",
  "go on when the book runs out, at a higher error rate": "开局库用完后继续，出错率会升高",
  "if the test passes, make it again under these limits, such as 60+0.6 or nodes=80000":
    "检验通过后在这些限制下再做一次，如 60+0.6 或 nodes=80000",
  "the depths, such as 1-6 or 4,6,8": "深度，如 1-6 或 4,6,8",
  "report the deepest depth whose mean time fits this": "报告平均用时不超过此值的最大深度",
  "give up on a search after this long": "搜索超过此时间即放弃",
  "fail if an engine takes more than this much longer than the first":
    "某引擎比第一个慢超过此比例则不通过",
  "take samples until each ratio is known this well": "持续采样，直到各比值达到此精度",
  "stop at this many samples in any case": "样本达到此数量即停止",
  "stop after this long, once there are 20 samples": "已有 20 个样本时，超过此时间即停止",
  "stop after this many games": "达到此局数即停止",
  "stop after this many positions that give samples": "产生样本的局面达到此数量即停止",
  "after the opening, play this many random legal moves": "开局之后走这么多步随机的合法着法",
  "then draw moves from those that score this near to the best":
    "然后从评分与最佳着法相差不超过此值的着法中抽选",
  "the plies that --near-best adds": "--near-best 增加的步数",
  "games in all": "总局数",
  "pairs that may be in play at once": "可同时进行的对局对数",
  "how many openings to make": "生成多少个开局",
  "the length of each opening": "每个开局的步数",
  "the engine's score for the side that starts: within N of 0, or in this range":
    "引擎给先行方的评分：与 0 相差不超过 N，或在此范围内",
  "what was lost": "退步的方面",
  "the smallest loss of strength to look for": "要查找的最小棋力损失",
  "games after which it names the suspects": "达到此局数后列出可疑的提交",
  "between the range's ends, take only the commits that have a tag":
    "在区间两端之间只取带标签的提交",
  "time commits to the last of these depths that both finish":
    "在双方都能完成的最大深度上为提交计时",
  "a change in the time to depth counts only beyond this": "到达深度的用时变化超过此值才算数",
  "the engine to fit, whose weights it starts from": "要拟合的引擎，从它的权重开始",
  "the games that are kept from the fit, to judge it by": "不参与拟合、用于检验拟合的对局比例",
  "what chooses the games that are held out": "决定留出哪些对局的随机种子",
  "how firmly each weight keeps its start, in positions' worth of evidence":
    "各权重保持初值的强度，以局面数计",
  "how far to aim at the search's scores in place of the results":
    "以搜索分数代替对局结果作为目标的比例",
  "take each score as a mean of the later ones, each ply counting this times the one before":
    "把每个分数取为其后分数的平均，每一步的权重是前一步的这个倍数",
  "learn from no more positions than this": "最多学习这么多局面",
  "the engine that scores the openings": "为开局打分的引擎",
  "go on to test each new commit of the branch that ends the range":
    "继续测试区间末端分支上的每个新提交",
  "what to measure": "要测量的方面",
  "games for each commit against its parent": "每个提交与其父提交对弈的局数",
  "a line to keep with the job, such as why it was run": "随任务保存的一行备注，例如运行它的原因",
  "Timing two commits": "为两个提交计时",
};
