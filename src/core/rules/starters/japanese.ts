const preamble = `# レビューのルール

<!--
「- [ ]」で始まる行がルールです。!warn を付けると、報告だけでコミットは止めません。
見出しの後ろの括弧で対象ファイルを絞れます。@forbid のルールはモデルなしで動きます。
このコメントの外に書いた文章は、背景としてモデルに渡ります。プロジェクトの説明を書いてください。
-->
`;

export const code = `${preamble}
## すべてのファイル

- [ ] @forbid(/^(<{7}|>{7}) /) マージの競合マーカーを残さない
- [ ] @file パスワード、トークン、鍵をファイルに直接書かない

  \`\`\`js bad
  const database = connect({ user: "shop", password: "tea-4-two" });
  \`\`\`

  \`\`\`js good
  const database = connect({ user: "shop", password: process.env.DB_PASSWORD });
  \`\`\`

- [ ] !warn @file 仮の値、スタブ、デバッグ用のコードで完成したことにしない

## コード (\`!*.md\`, \`!*.txt\`)

- [ ] @file 外部からの入力を、検証せずにクエリ、コマンド、パス、HTML へ渡さない

  \`\`\`js bad
  db.query("SELECT * FROM users WHERE id = " + request.params.id);
  \`\`\`

  \`\`\`js good
  db.query("SELECT * FROM users WHERE id = ?", [request.params.id]);
  \`\`\`

- [ ] @change データを読み書きする入口を増やすときは、呼び出し元の権限を確かめる
- [ ] @file 秘密情報や個人情報を、ログやエラーメッセージに出さない

  \`\`\`js bad
  log.info("Signed in", { email: user.email, password });
  \`\`\`

  \`\`\`js good
  log.info("Signed in", { userId: user.id });
  \`\`\`

- [ ] @file エラーは処理するか呼び出し元へ伝え、握りつぶさない

  \`\`\`js bad
  await save(order).catch(() => {});
  \`\`\`

  \`\`\`js good
  await save(order).catch((cause) => Promise.reject(new SaveError(order.id, { cause })));
  \`\`\`

- [ ] @file 非同期処理は完了を待ち、開いたリソースやロックはどの経路でも解放する
- [ ] !warn @file 値がない場合、空のコレクション、範囲の両端を正しく扱う
- [ ] @change 失敗するコードを通すために、テストを消したり飛ばしたり緩めたりしない

  \`\`\`diff bad
  -it("rounds the tax down", () => {
  +it.skip("rounds the tax down", () => {
  \`\`\`

  \`\`\`diff good
  -it("rounds tax", () => {
  +it("rounds the tax down", () => {
  \`\`\`

- [ ] !warn @change 動作を変えるときは、その変更がなければ失敗するテストを添える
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
