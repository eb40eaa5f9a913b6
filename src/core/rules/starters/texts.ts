import { fencesFor, type CodeExamples } from "./code-examples";
import { CODE, CODE_BUT_TESTS, PATTERNS } from "./code-patterns";

/** Picks the English or the Japanese of a text. */
export type Say = (english: string, japanese: string) => string;

const preamble = (say: Say) => `# ${say("Review rules", "レビューのルール")}

<!--
${say('Each "- [ ]" line is a rule, in any language. !warn reports without blocking a commit.', "「- [ ]」で始まる行がルールです。!warn を付けると、報告だけでコミットは止めません。")}
${say("A bracket after a heading limits its rules to those files. @forbid rules need no model.", "見出しの後ろの括弧で対象ファイルを絞れます。@forbid のルールはモデルなしで動きます。")}
${say("@when saves tokens: the model reads a file for that rule only if a changed line matches.", "@when はトークンを節約します。変更した行が一致するファイルだけを、モデルがそのルールで読みます。")}
${say("Text outside this comment is background for the model: say what the project is.", "このコメントの外に書いた文章は、背景としてモデルに渡ります。プロジェクトの説明を書いてください。")}
-->
`;

export const code = (say: Say, examples: CodeExamples[]) => `${preamble(say)}
## ${say("Every file", "すべてのファイル")}

- [ ] @forbid(/^(<{7}|>{7}) /) ${say("No merge conflict marker is left in", "マージの競合マーカーを残さない")}
- [ ] @file ${say("No real password, token or key is written into a file", "本物のパスワード、トークン、鍵をファイルに直接書かない")} @when${PATTERNS.secret}

  ${say("A placeholder, a public key, and a value made up for a test, an example or a local service do not count.", "仮の値、公開鍵、テストや例や手元のサービスのために作った値は対象外です。")}${fencesFor("secret", examples)}

## ${say("Code and configuration", "コードと設定")} ${CODE}

- [ ] !warn @bugs ${say("The change brings in no defect", "変更で不具合を持ち込まない")}
- [ ] @file ${say("No test is switched off to get a pass", "テストを通すために、テストを無効にしない")} @when${PATTERNS.switchedOff}

  ${say('That is: skipped, commented out, shut out by "only", or allowed to fail. A skip where a test cannot run, as on another platform, does not count.', "スキップ、コメントアウト、only による除外、失敗の許容が該当します。別の OS など、実行できない環境でのスキップは対象外です。")}${fencesFor("skip", examples)}

- [ ] !warn @file ${say("No test is deleted or weakened while the behaviour that it checked remains", "確かめていた動作が残っているのに、テストを消したり緩めたりしない")} @when${PATTERNS.assertion}
- [ ] !warn ${say("No breakpoint is left in", "ブレークポイントを残さない")} @forbid${PATTERNS.breakpoint}

<!--
${say("This rule has the model read every change once more. To use it, move it out of this comment.", "次のルールを使うと、モデルが変更の全体をもう一度読みます。使うときは、このコメントの外へ移してください。")}

- [ ] !warn @change ${say("A fixed bug or a new branch of logic comes with a test that would fail without it", "バグの修正や新しい分岐には、その変更がなければ失敗するテストを添える")}

  ${say("Refactoring, wording, layout, logging and configuration need none. Nor does code in a part that has no tests.", "リファクタリング、文言、見た目、ログ、設定の変更と、もともとテストのない部分には不要です。")}
-->

## ${say("Code other than tests", "テスト以外のコード")} ${CODE_BUT_TESTS}

- [ ] @file ${say("Outside input cannot inject into a query, a command, a path or HTML", "外部からの入力で、クエリ、コマンド、パス、HTML へのインジェクションを起こさせない")} @when${PATTERNS.injection}

  ${say("Outside input comes from someone with fewer rights than the program: a request, an upload, a fetched page, or what another user stored. The arguments, environment, settings and files of whoever runs the program are not. It counts only if you can trace such input to the place.", "外部からの入力とは、リクエスト、アップロード、取得したページ、他の利用者が保存した内容など、プログラムより権限の少ない相手から来るものです。実行する本人の引数、環境変数、設定、ファイルは含みません。その入力が届く経路をたどれる場合だけが違反です。")}${fencesFor("injection", examples)}

- [ ] !warn @file ${say("A new endpoint checks who may call it, as those beside it do", "新しいエンドポイントでは、周りのものと同じように呼び出し元の権限を確かめる")} @when${PATTERNS.endpoint}
- [ ] !warn @file ${say("Secrets and personal data stay out of logs and error messages", "秘密情報や個人情報を、ログやエラーメッセージに出さない")} @when${PATTERNS.logged}

  ${say("An id, a path or a host's name is not personal data. Tests do not count.", "ID、パス、ホスト名は個人情報に含みません。テストは対象外です。")}${fencesFor("logged", examples)}

- [ ] !warn @file ${say("A caught error is handled, logged or passed on", "捕まえたエラーは、処理するか、記録するか、呼び出し元へ伝える")} @when${PATTERNS.caught}

  ${say("It may be dropped in a test, during clean-up, or where a comment says why.", "テスト、後片付け、理由をコメントに書いた箇所では、捨ててもかまいません。")}${fencesFor("caught", examples)}

- [ ] !warn @file ${say("No stub or made-up value stands in for finished work", "スタブや仮の値で完成したことにしない")} @when${PATTERNS.unfinished}
`;

export const documents = (say: Say) => `${preamble(say)}
## ${say("Evidence", "根拠")}

- [ ] @file ${say("A statistic or quotation names where it comes from", "統計や引用には、どこから取ったかを添える")}

  \`\`\`md bad
  ${say("Most customers now order by phone, and returns have fallen by 40%.", "今では大半の顧客が電話で注文し、返品は 40% 減った。")}
  \`\`\`

  \`\`\`md good
  ${say("Returns fell by 40% between 2023 and 2024 (warehouse log, table 2).", "返品は 2023 年から 2024 年にかけて 40% 減った（倉庫の記録、表 2）。")}
  \`\`\`

- [ ] @file ${say("A conclusion claims no more than its evidence shows, and correlation is not called cause", "根拠から言える以上の結論を書かず、相関を因果として述べない")}

  \`\`\`md bad
  ${say("App users spend more, so the app makes people spend more.", "アプリの利用者は購入額が多い。つまり、アプリが購入額を増やしている。")}
  \`\`\`

  \`\`\`md good
  ${say("App users spend more. We have not tested whether the app is the cause.", "アプリの利用者は購入額が多い。アプリが原因かどうかは確かめていない。")}
  \`\`\`

- [ ] @file ${say("Totals, percentages and dates agree with the figures that they come from", "合計、割合、日付が、元になった数値と食い違わない")}

  \`\`\`md bad
  ${say("Of 200 orders, 30 were late, which is 25%.", "注文 200 件のうち、遅れたのは 30 件（25%）だった。")}
  \`\`\`

  \`\`\`md good
  ${say("Of 200 orders, 30 were late, which is 15%.", "注文 200 件のうち、遅れたのは 30 件（15%）だった。")}
  \`\`\`

- [ ] !warn @file ${say("A measurement gives its unit, its period and the size of its sample", "測定値には、単位、期間、標本の大きさを添える")}

## ${say("Clarity", "読みやすさ")}

- [ ] !warn @state @file ${say("One term is used for one thing, and an abbreviation is spelled out at first use", "同じものは同じ言葉で呼び、略語は初出で説明する")}
- [ ] !warn @state @file ${say("Each section, table or figure that the text points to exists", "本文が参照する節、表、図が実際にある")}
- [ ] !warn @change ${say("When a finding changes, the summary changes with it", "結果を書き換えたら、要約も合わせて直す")}

## ${say("Leftovers", "消し忘れ")}

- [ ] @forbid(/^(<{7}|>{7}) /) ${say("No merge conflict marker is left in", "マージの競合マーカーを残さない")}
- [ ] !warn ${say("@forbid(/\\b(TODO|TBD)\\b|citation needed/) No note to self is left in", "@forbid(/\\b(TODO|TBD)\\b|要出典|あとで書く/) 自分用のメモを残さない")}
`;

export const presentations = (say: Say) => `${preamble(say)}
## ${say("Message", "メッセージ")}

- [ ] !warn @file ${say("A slide's title states its point, not only its topic", "スライドの題は、話題だけでなく言いたいことを述べる")}

  \`\`\`md bad
  # ${say("Delivery times", "配送日数について")}
  \`\`\`

  \`\`\`md good
  # ${say("Delivery is two days faster than last year", "配送は昨年より 2 日早くなった")}
  \`\`\`

- [ ] !warn @file ${say("A slide makes one point, in few enough words to take in at a glance", "1 枚で伝えることは 1 つにし、ひと目で読める分量に収める")}
- [ ] !warn @state @file ${say("The deck ends with what the audience should decide or do", "聞き手に決めてほしいこと、してほしいことで締めくくる")}

## ${say("Data", "データ")}

- [ ] @file ${say("A chart or table names its source, its unit and its period", "グラフや表には、出どころ、単位、期間を添える")}
- [ ] @state @file ${say("A number is the same on every slide that shows it", "同じ数値が、スライドによって食い違わない")}
- [ ] @file ${say("A forecast or an estimate is labelled as one", "予測や推計は、実績と区別して示す")}

  \`\`\`md bad
  ${say("Sales next year: 12,000 units", "来年の販売数: 12,000 個")}
  \`\`\`

  \`\`\`md good
  ${say("Sales next year (forecast): 12,000 units", "来年の販売数（予測）: 12,000 個")}
  \`\`\`

- [ ] !warn @file ${say("A headline number comes with something to compare it to", "強調する数値には、比べる相手を添える")}

## ${say("Before sharing", "共有の前に")}

- [ ] @file ${say("Slides and speaker notes hold no personal data or remark that the audience should not see", "スライドと発表者ノートに、個人情報や聞き手に見せられないメモを残さない")}

  \`\`\`md bad
  <!-- ${say("Notes: skip this quickly, their buyer never understands numbers.", "ノート: 先方の担当者は数字に弱いので、ここは流す。")} -->
  \`\`\`

  \`\`\`md good
  <!-- ${say("Notes: pause here for questions.", "ノート: ここで質問を受ける。")} -->
  \`\`\`

- [ ] !warn ${say("@forbid(/\\b(TODO|TBD)\\b|[Ll]orem ipsum/) No placeholder is left in", "@forbid(/\\b(TODO|TBD)\\b|[Ll]orem ipsum|ダミーテキスト/) 仮置きの文を残さない")}
`;
