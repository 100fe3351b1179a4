/** @type {Record<string, string>} The sentences, remarks and amounts of reports. */
export const CHINESE_REPORTS = {
  "Nodes/s": "节点/秒",
  "too short": "太短",
  "Searches that are too short are mostly overhead, so they give no nodes a second; `leitai speed` measures that.":
    "过短的搜索大部分是固定开销，无法得出每秒节点数；请用 `leitai speed` 测量。",
  bound: "界限",
  "not enough data": "数据不足",
  "Ratings with their 95% intervals": "等级分及其 95% 置信区间",
  "Strength against speed": "棋力与速度",
  Score: "得分率",
  Ratings: "等级分",
  "~ has no finite rating, since some engines scored all or nothing against the rest. Its figure assumes one more, drawn, game in each such pairing.":
    "有引擎对其余引擎全胜或全负，因此带 ~ 的没有有限的等级分；该数字假定每组这样的对阵多下了一局和棋。",
  "Points against": "对各对手的得分",
  "Cross table": "交叉表",
  "W-D-L": "胜-和-负",
  "Pairs (0 to 2)": "每对得分（0 至 2）",
  Pairings: "对阵",
  "Where all pairs had one score, the Elo is only a 95% bound, and after few pairs a loose one.":
    "若每对对局的得分都相同，Elo 只是 95% 置信界限；对数很少时界限很宽。",
  "{a} is stronger than {b}": "{a} 强于 {b}",
  "{a} and {b} cannot be told apart": "无法区分 {a} 与 {b}",
  "{elo} (95%) for {engine}": "{engine}：{elo}（95%）",
  "only a bound, since every pair had the same score": "每对对局得分都相同，因此只是界限",
  "{a} is the strongest": "{a} 最强",
  "{a} leads, but cannot be told apart from {others}": "{a} 领先，但与 {others} 无法区分",
  "{games}: {wins} won, {draws} drawn, {losses} lost; pairs {pairs}":
    "{games}：{wins} 胜，{draws} 和，{losses} 负；每对得分 {pairs}",
  Endings: "终局方式",
  Sides: "先后手",
  "{side} scored {score} ({record})": "{side}得分率 {score}（{record}）",
  "the first mover": "先行方",
  "With so many players, only --json lists the pairings.": "参赛者太多，对阵只在 --json 中列出。",
  "{n} of {all}": "{n} / {all}",
  "openings of {n} plies": "{n} 步开局",
  "{positions} from {book}": "{book} 中的 {positions}",
  "built-in {name}": "内置 {name}",
  "the working tree": "工作区",
  "{source}, under Wine and so not at its native speed": "{source}，在 Wine 下运行，速度与原生不同",
  "the working tree, on commit {commit}": "工作区，基于提交 {commit}",
  "commit {commit}": "提交 {commit}",
  "{n} more that --json lists": "另有 {n} 个，见 --json",
  "all in {folder}": "{folder} 中的全部文件",
  "each machine's own {path}": "各机器自备的 {path}",
  "depth {n}": "深度 {n}",
  "clock {tc}": "时限 {tc}",
  "{time} a move": "每步 {time}",
  "scaled by each worker's speed": "按各工作机的速度缩放",
  "margin {time}": "超时宽限 {time}",
  "seed {n}": "种子 {n}",
  Played: "对局条件",
  Role: "角色",
  Version: "版本",
  Limits: "限制",
  Source: "来源",
  Engines: "引擎",
  "Files of {engines}: {list}": "{engines} 的文件：{list}",
  "Variables of {engines}: {list}": "{engines} 的环境变量：{list}",
  "So far": "进度",
  Waiting: "等待中",
  Setup: "设置",
  "there are no results yet": "还没有结果",
  "To reproduce it": "复现方法",
  "This makes the same job again:": "此命令可重做同一任务：",
  "{a} against {b}": "{a} 对 {b}",
  "not yet fitted": "尚未拟合",
  "loss {before} before and {after} after, on {positions} of {games}":
    "损失由 {before} 变为 {after}，基于 {games}中的 {positions}",
  "the fit changes {weights} of {a}": "拟合改变了 {a} 的 {weights}",
  "Held out": "留出集",
  "Fitted to": "训练集",
  Before: "拟合前",
  After: "拟合后",
  Weights: "权重",
  "What next": "下一步",
  "`leitai job report {id} --format settings` gives the weights. A lower loss does not show that they are stronger; `leitai sprt` does.":
    "`leitai job report {id} --format settings` 给出权重。损失更低不代表棋力更强，请用 `leitai sprt` 检验。",
  "The fitted engine is {engine}": "拟合后的引擎是 {engine}",
  "{openings} from {proposals}": "从 {proposals}中选出 {openings}",
  Kept: "保留",
  "those that pass the game's own test of balance": "通过该棋种均衡性检验的开局",
  "those that {a} scores from {min} to {max} for {side}":
    "{a} 给{side}的评分在 {min} 至 {max} 之间的开局",
  "`leitai job report {id} --format book` gives the book.":
    "`leitai job report {id} --format book` 给出开局库。",
  "{a} gave {positions} in {games}": "{a} 在 {games}中产生了 {positions}",
  "`leitai job export {id} --samples` writes its samples, and `leitai fit {id}` learns from them.":
    "`leitai job export {id} --samples` 导出样本，`leitai fit {id}` 用样本拟合。",
  "{a} reaches depth {n} in {time}": "{a} 在 {time} 内达到深度 {n}",
  "{a} reaches none of these depths in {time}": "{a} 在 {time} 内达不到其中任何深度",
  "too little was measured to compare {a} with {b}": "测量太少，无法比较 {a} 与 {b}",
  "{a} takes {ratio} times as long as {b} to depth {n}":
    "搜索到深度 {n}，{a} 的用时是 {b} 的 {ratio} 倍",
  "node counts are missing or unsteady, so the searches may differ":
    "节点数缺失或不稳定，搜索可能不同",
  "node counts differ, so it is another search": "节点数不同，搜索已改变",
  "node counts are the same, so only the speed can differ": "节点数相同，差别只在速度",
  "{a} is at most {limit} slower than {b}": "{a} 比 {b} 慢不超过 {limit}",
  "{a} is more than {limit} slower than {b}": "{a} 比 {b} 慢超过 {limit}",
  "{a} may or may not be more than {limit} slower than {b}":
    "无法判定 {a} 是否比 {b} 慢超过 {limit}",
  "{a} is slower than {b}": "{a} 比 {b} 慢",
  "{a} is faster than {b}": "{a} 比 {b} 快",
  Branching: "分支因子",
  "Time ratio": "用时比",
  "cut off": "超时中止",
  "Means for one position": "每个局面的平均值",
  "Each program counts nodes in its own way, so between different engines compare times, and not nodes a second.":
    "各程序统计节点的方式不同，比较不同引擎时请看用时，不要看每秒节点数。",
  Budget: "时间预算",
  "{n} on {cpu}": "{cpu} 上 {n} 个",
  "{a} is timed to each depth": "{a} 到各深度的用时",
  Limit: "上限",
  "{limit} slower": "慢 {limit}",
  Samples: "样本",
  "{model} Elo [{elo0}, {elo1}], alpha {alpha}, beta {beta}":
    "{model} Elo [{elo0}, {elo1}]，α {alpha}，β {beta}",
  "{a} is not {n} Elo weaker than {b}": "{a} 没有比 {b} 弱 {n} Elo",
  "{a} is weaker than {b}": "{a} 弱于 {b}",
  "{a} is not {n} Elo stronger than {b}": "{a} 没有比 {b} 强 {n} Elo",
  "the test of {a} against {b} ended with no verdict; `job extend` adds games":
    "{a} 对 {b} 的检验结束时没有结论；可用 `job extend` 增加对局",
  "the test of {a} against {b} has no verdict yet": "{a} 对 {b} 的检验还没有结论",
  "The log-likelihood ratio between its bounds": "对数似然比及其上下界",
  Pairs: "对局对数",
  passes: "通过",
  fails: "未通过",
  new: "新版",
  base: "基准",
  "{games}, and about {n} to go": "{games}，预计还需 {n} 局",
  "{elo} (95%, allowing for the test's stopping)": "{elo}（95%，已针对检验的停止规则修正）",
  "The test": "检验",
  "job {id}": "任务 {id}",
  "{outcome} at {limits} ({job})": "{limits}：{outcome}（{job}）",
  "The tests": "各阶段检验",
  Short: "短时",
  Long: "长时",
  "at {limits}, only if the short test passes": "{limits}，仅在短时检验通过后进行",
  "the short test": "短时检验",
  "the long test": "长时检验",
  "The path of {name}": "{name} 的变化过程",
  Start: "初始值",
  Parameter: "参数",
  Range: "范围",
  Midway: "中途值",
  Now: "当前值",
  Parameters: "参数",
  "{games} lead to {settings}": "{games}后得到 {settings}",
  "the settings below": "下列设置",
  "The tuned engine:": "调参后的引擎：",
  "Tuning does not show that it is stronger. This does, on fresh openings:":
    "调参本身不能证明它变强。请用新的开局运行以下检验：",
  "{remark} (likewise: {others})": "{remark}（同样情况：{others}）",
  "the book has one opening, so the result holds for that position alone":
    "开局库只有一个开局，结果只适用于该局面",
  "{n} of {all} pairs were repeats of an earlier pair, move for move, and are left out of the statistics; use more openings":
    "{all} 对中有 {n} 对与之前的对局逐步相同，未计入统计；请使用更多开局",
  "{n} of {all} pairs between {subject} split 1-1: the games may be cut too short or the openings too quiet to tell the engines apart":
    "{subject} 之间的 {all} 对中有 {n} 对为 1-1：对局可能被过早截断，或开局太平稳，无法区分引擎",
  "{n} of {all} pairs between {subject} split 1-1: the openings may be lopsided, or the engines the same":
    "{subject} 之间的 {all} 对中有 {n} 对为 1-1：开局可能一边倒，或两个引擎相同",
  "{subject} lost {games} to {winner} by rulings on a chase, and won {won}, so its rules may differ from the job's; {text}":
    "{subject} 因长捉判罚输给 {winner} {games}，赢 {won}，其规则可能与任务不同；{text}",
  "{subject} forfeited {games}, first in {text}": "{subject} 因故障判负 {games}，首次见于 {text}",
  "no games connect {players} to the largest group, which alone is rated: {text}":
    "{players}与最大的一组之间没有对局，只有该组参与评分：{text}",
  "{games} left out, for lack of a result or of two different names":
    "{games}因缺少结果或两个不同的名字而未计入",
  "{games} without a return game, and so in no count of pairs": "{games}没有换先对局，不计入对数",
  "{repeats} of an earlier pair or game, move for move, left out":
    "{repeats}与之前的对局逐步相同，未计入",
  "{subject}: {openings} left out": "{subject}：已略去 {openings}",
  "{subject}: {openings} skipped as already decided, the first on line {line}":
    "{subject}：{openings}胜负已定而被跳过，第一个在第 {line} 行",
  "{variations} left out, the first at {text}": "已略去 {variations}，第一个位于 {text}",
  "{subject} affects no engine, since none has a limit of time":
    "{subject} 不起作用：没有引擎使用时间限制",
  "{subject} affects no engine, since none is a program": "{subject} 不起作用：没有引擎是外部程序",
  "{attempts} lost or void, revoked, and issued again": "{attempts}丢失或作废，已撤回并重新分配",
  "a second worker played {units} again, and {n} differed":
    "另一台工作机重下了 {units}，其中 {n} 个不一致",
  "only the first {n} positions were used; see --max-positions":
    "只使用了前 {n} 个局面；见 --max-positions",
  "no game was held out, so nothing shows that the fit holds for other games":
    "没有留出任何对局，无法证明拟合适用于其他对局",
  "the fit is no better on the games that were held out; it needs more games":
    "拟合在留出的对局上没有改善，需要更多对局",
  "{subject} affects no engine, since none is named and there is no --score":
    "{subject} 不起作用：既未指定引擎，也没有 --score",
  "{n} of {all} games were repeats of an earlier one, and give no samples; use more openings, --random-plies or --near-best":
    "{all} 局中有 {n} 局与之前的重复，不产生样本；请使用更多开局、--random-plies 或 --near-best",
  "the job stopped short of its target, because nearly all its games gave no samples":
    "任务未达目标即停止，因为几乎所有对局都没有产生样本",
  "a cap was reached before every ratio was known to ±{precision}; raise --max-time or --max-samples":
    "在各比值精确到 ±{precision} 之前已达上限；请提高 --max-time 或 --max-samples",
  "openings are being played again, and such pairs are correlated: the test errs more often than alpha and beta say":
    "开局正被重复使用，这些对局彼此相关：检验的出错率会高于 α 和 β",
  "the book ran out after {n} openings; use a larger one, or --reuse-openings":
    "开局库的 {n} 个开局已用完；请换用更大的开局库，或使用 --reuse-openings",
  "the book has {n} openings and these bounds take about {pairs} pairs, so the test may run out and be inconclusive":
    "开局库有 {n} 个开局，而这组界限约需 {pairs} 对，检验可能因开局用完而没有结论",
  "the test stopped because nearly all its pairs were repeats":
    "几乎所有对局都是重复的，检验已停止",
  "the book has only {n} openings for {pairs} pairs a pairing, so openings are played again and the intervals are clustered by opening":
    "每组对阵要下 {pairs} 对，而开局库只有 {n} 个开局，因此开局会重复使用，置信区间按开局聚类计算",
  "the parameters made no difference: nearly all pairs split 1-1, so they may have no effect, or steps too small":
    "参数没有造成差别：几乎每对都是 1-1，参数可能无效，或步长太小",
  "the parameters made no difference that these games show: none moved further than chance would move it, so the tuned engine may be no better":
    "这些对局显示不出参数的作用：变动都未超出随机波动，调参后的引擎可能并没有变强",
  "{subject} ended at an end of its range, and its best value may lie beyond":
    "{subject} 停在其范围的边界，最佳值可能在范围之外",
  "{subject} starts in the middle of its range, since the program announces no default; give it start=":
    "程序没有给出默认值，{subject} 从范围的中点开始；请用 start= 指定",
  "games are played in pairs, so {n} is rounded up to {even}":
    "对局成对进行，因此 {n} 向上取为 {even}",
  "{text}": "{text}",
  "{text} and {subject} are the same version, {version}, under the same limits; to test uncommitted work, use git= with ref=WORKTREE":
    "{text} 与 {subject} 是同一版本 {version}，限制也相同；要测试未提交的改动，请使用 git= 和 ref=WORKTREE",
  "{text} and {subject} are the same version, {version}, under the same limits":
    "{text} 与 {subject} 是同一版本 {version}，限制也相同",
  "{subject} affects no engine, since each has its own {text}=":
    "{subject} 不起作用：每个引擎都有自己的 {text}=",
  "{other} and {subject} are the same commit, {commit}": "{other} 与 {subject} 是同一提交 {commit}",
  "{subject} has uncommitted edits, which are not part of {ref}; ref=WORKTREE has them":
    "{subject} 有未提交的改动，它们不属于 {ref}；ref=WORKTREE 包含这些改动",
  "{workers} left the job so": "另有 {workers}同样退出了任务",
  "worker {subject} left the job, and its games are discarded and played again by others: {text}":
    "工作机 {subject} 已退出任务，其对局作废并由其他工作机重下：{text}",
  "{units} of worker {subject} discarded, to be played by others":
    "工作机 {subject} 的 {units}已作废，将由其他工作机重下",
  "there is no verdict while the forfeits on worker {subject} could account for it":
    "工作机 {subject} 上的故障判负可能左右结论，因此暂不下结论",
  "there is no verdict while the forfeits on worker {subject} and {others} could account for it":
    "工作机 {subject} 及 {others}上的故障判负可能左右结论，因此暂不下结论",
  "worker {subject} is flagged: {cause}. Its games count, unless you run `leitai job discard {id} --worker {word}`":
    "工作机 {subject} 已被标记：{cause}。其对局仍然计入，除非运行 `leitai job discard {id} --worker {word}`",
  "the record of {unit} from worker {subject} was refused: {text}":
    "工作机 {subject} 提交的 {unit} 的记录被拒绝：{text}",
  "the record of {unit} from worker {subject} was refused: {text}. The worker was put in quarantine":
    "工作机 {subject} 提交的 {unit} 的记录被拒绝：{text}。该工作机已被隔离",
  "an attempt on worker {subject} was void and is played again: {text}":
    "工作机 {subject} 上的一次尝试作废，将重下：{text}",
  "worker {subject} left the job: {text}": "工作机 {subject} 已退出任务：{text}",
  "worker {subject} declined the job: {text}": "工作机 {subject} 拒绝了任务：{text}",
  "a worker tries again, after {text}": "工作机正在重试，此前：{text}",
  "{subject}: {text}": "{subject}：{text}",
  "{subject} said: {text}": "{subject} 输出：{text}",
  "{subject} {text}": "{subject} {text}",
  "{subject} is oversubscribed: with {threads} on {cores}, engines get less time than their clocks say":
    "{subject} 负载过重：{threads}共用 {cores}，引擎得到的时间少于其时限",
  "{subject} uses the processor while it waits, so it is suspended while its opponent thinks":
    "{subject} 在等待时占用处理器，因此在对手思考时会被挂起",
  "{n} engine": "{n} 个引擎",
  "{n} engines": "{n} 个引擎",
  "{n} game": "{n} 局",
  "{n} games": "{n} 局",
  "{n} position": "{n} 个局面",
  "{n} positions": "{n} 个局面",
  "{n} node": "{n} 节点",
  "{n} nodes": "{n} 节点",
  "{n} weight": "{n} 个权重",
  "{n} weights": "{n} 个权重",
  "{n} opening": "{n} 个开局",
  "{n} openings": "{n} 个开局",
  "{n} proposal": "{n} 个候选",
  "{n} proposals": "{n} 个候选",
  "{n} sample": "{n} 个样本",
  "{n} samples": "{n} 个样本",
  "{n} attempt": "{n} 次尝试",
  "{n} attempts": "{n} 次尝试",
  "{n} duplicate opening": "{n} 个重复开局",
  "{n} duplicate openings": "{n} 个重复开局",
  "{n} more worker": "{n} 台工作机",
  "{n} more workers": "{n} 台工作机",
  "{n} other": "{n} 台其他工作机",
  "{n} others": "{n} 台其他工作机",
  "{n} player": "{n} 名参赛者",
  "{n} players": "{n} 名参赛者",
  "{n} repeat": "{n} 个重复",
  "{n} repeats": "{n} 个重复",
  "{n} unit": "{n} 个单元",
  "{n} units": "{n} 个单元",
  "{n} variation": "{n} 个变例",
  "{n} variations": "{n} 个变例",
  "{n} engine thread": "{n} 个引擎线程",
  "{n} engine threads": "{n} 个引擎线程",
  "{n} core": "{n} 个核心",
  "{n} cores": "{n} 个核心",
  "job {job}: ": "任务 {job}：",
};
