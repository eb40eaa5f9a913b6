import { CODE, CODE_BUT_TESTS, PATTERNS } from "./code-patterns";

const preamble = `# レビューのルール

<!--
「- [ ]」で始まる行がルールです。!warn を付けると、報告だけでコミットは止めません。
見出しの後ろの括弧で対象ファイルを絞れます。@forbid のルールはモデルなしで動きます。
@when はトークンを節約します。変更した行が一致するファイルだけを、モデルがそのルールで読みます。
このコメントの外に書いた文章は、背景としてモデルに渡ります。プロジェクトの説明を書いてください。
-->
`;

export const code = `${preamble}
## すべてのファイル

- [ ] @forbid(/^(<{7}|>{7}) /) マージの競合マーカーを残さない
- [ ] @file 本物のパスワード、トークン、鍵をファイルに直接書かない @when${PATTERNS.secret}

  仮の値、公開鍵、テストや例や手元のサービスのために作った値は対象外です。

  \`\`\`js bad
  const database = connect({ host: "orders.prod.internal", password: "tea-4-two" });
  \`\`\`

  \`\`\`js good
  const database = connect({ host: "orders.prod.internal", password: process.env.DB_PASSWORD });
  \`\`\`

## コードと設定 ${CODE}

- [ ] !warn @bugs 変更で不具合を持ち込まない
- [ ] @file テストを通すために、テストを無効にしない @when${PATTERNS.switchedOff}

  スキップ、コメントアウト、only による除外、失敗の許容が該当します。別の OS など、実行できない環境でのスキップは対象外です。

  \`\`\`diff bad
  -it("rounds the tax down", () => {
  +it.skip("rounds the tax down", () => {
  \`\`\`

  \`\`\`diff good
  -it("follows a link", () => {
  +it.skipIf(isWindows)("follows a link", () => {
  \`\`\`

- [ ] !warn @file 確かめていた動作が残っているのに、テストを消したり緩めたりしない @when${PATTERNS.assertion}
- [ ] !warn ブレークポイントを残さない @forbid${PATTERNS.breakpoint}

<!--
次のルールを使うと、モデルが変更の全体をもう一度読みます。使うときは、このコメントの外へ移してください。

- [ ] !warn @change バグの修正や新しい分岐には、その変更がなければ失敗するテストを添える

  リファクタリング、文言、見た目、ログ、設定の変更と、もともとテストのない部分には不要です。
-->

## テスト以外のコード ${CODE_BUT_TESTS}

- [ ] @file 外部からの入力で、クエリ、コマンド、パス、HTML へのインジェクションを起こさせない @when${PATTERNS.injection}

  外部からの入力とは、リクエスト、アップロード、取得したページ、他の利用者が保存した内容など、プログラムより権限の少ない相手から来るものです。実行する本人の引数、環境変数、設定、ファイルは含みません。その入力が届く経路をたどれる場合だけが違反です。

  \`\`\`js bad
  db.query("SELECT * FROM users WHERE id = " + request.params.id);
  \`\`\`

  \`\`\`js good
  db.query("SELECT * FROM users WHERE id = ?", [request.params.id]);
  \`\`\`

- [ ] !warn @file 新しいエンドポイントでは、周りのものと同じように呼び出し元の権限を確かめる @when${PATTERNS.endpoint}
- [ ] !warn @file 秘密情報や個人情報を、ログやエラーメッセージに出さない @when${PATTERNS.logged}

  ID、パス、ホスト名は個人情報に含みません。テストは対象外です。

  \`\`\`js bad
  log.info("Signed in", { email: user.email, password });
  \`\`\`

  \`\`\`js good
  log.info("Signed in", { userId: user.id });
  \`\`\`

- [ ] !warn @file 捕まえたエラーは、処理するか、記録するか、呼び出し元へ伝える @when${PATTERNS.caught}

  テスト、後片付け、理由をコメントに書いた箇所では、捨ててもかまいません。

  \`\`\`js bad
  await save(order).catch(() => {});
  \`\`\`

  \`\`\`js good
  await save(order).catch((cause) => Promise.reject(new SaveError(order.id, { cause })));
  \`\`\`

- [ ] !warn @file スタブや仮の値で完成したことにしない @when${PATTERNS.unfinished}
`;

export const documents = `${preamble}
## 根拠

- [ ] @file 統計や引用には、どこから取ったかを添える

  \`\`\`md bad
  今では大半の顧客が電話で注文し、返品は 40% 減った。
  \`\`\`

  \`\`\`md good
  返品は 2023 年から 2024 年にかけて 40% 減った（倉庫の記録、表 2）。
  \`\`\`

- [ ] @file 根拠から言える以上の結論を書かず、相関を因果として述べない

  \`\`\`md bad
  アプリの利用者は購入額が多い。つまり、アプリが購入額を増やしている。
  \`\`\`

  \`\`\`md good
  アプリの利用者は購入額が多い。アプリが原因かどうかは確かめていない。
  \`\`\`

- [ ] @file 合計、割合、日付が、元になった数値と食い違わない

  \`\`\`md bad
  注文 200 件のうち、遅れたのは 30 件（25%）だった。
  \`\`\`

  \`\`\`md good
  注文 200 件のうち、遅れたのは 30 件（15%）だった。
  \`\`\`

- [ ] !warn @file 測定値には、単位、期間、標本の大きさを添える

## 読みやすさ

- [ ] !warn @state @file 同じものは同じ言葉で呼び、略語は初出で説明する
- [ ] !warn @state @file 本文が参照する節、表、図が実際にある
- [ ] !warn @change 結果を書き換えたら、要約も合わせて直す

## 消し忘れ

- [ ] @forbid(/^(<{7}|>{7}) /) マージの競合マーカーを残さない
- [ ] !warn @forbid(/\\b(TODO|TBD)\\b|要出典|あとで書く/) 自分用のメモを残さない
`;

export const presentations = `${preamble}
## メッセージ

- [ ] !warn @file スライドの題は、話題だけでなく言いたいことを述べる

  \`\`\`md bad
  # 配送日数について
  \`\`\`

  \`\`\`md good
  # 配送は昨年より 2 日早くなった
  \`\`\`

- [ ] !warn @file 1 枚で伝えることは 1 つにし、ひと目で読める分量に収める
- [ ] !warn @state @file 聞き手に決めてほしいこと、してほしいことで締めくくる

## データ

- [ ] @file グラフや表には、出どころ、単位、期間を添える
- [ ] @state @file 同じ数値が、スライドによって食い違わない
- [ ] @file 予測や推計は、実績と区別して示す

  \`\`\`md bad
  来年の販売数: 12,000 個
  \`\`\`

  \`\`\`md good
  来年の販売数（予測）: 12,000 個
  \`\`\`

- [ ] !warn @file 強調する数値には、比べる相手を添える

## 共有の前に

- [ ] @file スライドと発表者ノートに、個人情報や聞き手に見せられないメモを残さない

  \`\`\`md bad
  <!-- ノート: 先方の担当者は数字に弱いので、ここは流す。 -->
  \`\`\`

  \`\`\`md good
  <!-- ノート: ここで質問を受ける。 -->
  \`\`\`

- [ ] !warn @forbid(/\\b(TODO|TBD)\\b|[Ll]orem ipsum|ダミーテキスト/) 仮置きの文を残さない
`;
