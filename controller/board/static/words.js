// The scoreboard's words, in the order of LANGUAGES.

import { html } from "./dom.js";

const LANGUAGES = ["en", "zh", "ru", "it"];

const WORDS = {
  player: ["Player", "闲家", "Игрок", "Punto"],
  banker: ["Banker", "庄家", "Банкир", "Banco"],
  tie: ["Tie", "和局", "Ничья", "Égalité"],
  player_letter: ["P", "闲", "И", "P"],
  banker_letter: ["B", "庄", "Б", "B"],
  tie_letter: ["T", "和", "Н", "E"],
  player_wins: ["Player wins", "闲赢", "Победа Игрока", "Vince il Punto"],
  banker_wins: ["Banker wins", "庄赢", "Победа Банкира", "Vince il Banco"],
  tie_wins: ["Tie", "和局", "Ничья", "Égalité"],
  player_pair: ["Player pair", "闲对", "Пара Игрока", "Coppia Punto"],
  banker_pair: ["Banker pair", "庄对", "Пара Банкира", "Coppia Banco"],
  pair: ["Pair", "对子", "Пара", "Coppia"],
  natural: ["Natural", "天牌", "Натуральная", "Naturale"],
  dragon_7: ["Dragon 7", "龙七", "Дракон 7", "Dragon 7"],
  panda_8: ["Panda 8", "熊猫八", "Панда 8", "Panda 8"],
  banker_on_6: ["Banker wins on 6", "庄六点赢", "Банкир с 6 очками", "Banco vince con 6"],
  commission_step: ["Commission rounds up to", "佣金进位至", "Комиссия округляется вверх до", "Commissione arrotondata in su a"],
  push: ["Push", "退注", "Возврат", "Rimborso"],
  pair_when: ["First two cards of one rank", "首两张牌面相同", "Первые две одного ранга", "Prime due di pari rango"],
  dragon_7_when: ["Banker wins with a 3-card 7", "庄三张七点赢", "Победа Банкира: 7 из 3 карт", "Banco vince con 7 in 3 carte"],
  panda_8_when: ["Player wins with a 3-card 8", "闲三张八点赢", "Победа Игрока: 8 из 3 карт", "Punto vince con 8 in 3 carte"],
  and: [", ", "，", ", ", ", "],
  or: [" or ", "或", " или ", " o "],
  otherwise: ["any other coup", "其他结果", "любой другой исход", "ogni altro colpo"],
  shoe: ["Shoe", "靴", "Шуз", "Sabot"],
  coup: ["Coup", "局", "Раздача", "Colpo"],
  pays: ["Pays", "赔率", "Выплаты", "Pagamenti"],
  limits: ["Limits", "限红", "Лимиты", "Limiti"],
  main_limits: ["Main", "庄闲", "Основные", "Principali"],
  side_limits: ["Tie, side", "和及边注", "Ничья, доп.", "Égalité, laterali"],
  ask: ["Next coup", "问路", "Далее", "Prossimo colpo"],
  bead_plate: ["Bead plate", "珠盘路", "Бисерная дорога", "Piatto di perle"],
  big_road: ["Big road", "大路", "Большая дорога", "Strada grande"],
  big_eye_boy: ["Big eye boy", "大眼仔", "Большой глаз", "Grande occhio"],
  small_road: ["Small road", "小路", "Малая дорога", "Strada piccola"],
  cockroach_pig: ["Cockroach pig", "曱甴路", "Тараканья дорога", "Scarafaggio"],
  waiting: ["Place your bets", "请下注", "Делайте ставки", "Fate il vostro gioco"],
  burn: ["Burning cards", "销牌中", "Сжигание карт", "Carte bruciate"],
  dealing: ["No more bets", "停止下注", "Ставок больше нет", "Il gioco è fatto"],
  void: ["Coup void", "本局无效", "Раздача отменена", "Colpo nullo"],
  hold: ["One moment, please", "请稍候", "Одну минуту", "Un momento, prego"],
  free_hand: ["Free hand", "免费局", "Без ставок", "Colpo senza puntate"],
  free_hand_next: ["Free hand next", "下局为免费局", "Следующая без ставок", "Prossimo senza puntate"],
  last_coup: ["Last coup", "最后一局", "Последняя раздача", "Ultimo colpo"],
  last_coup_next: ["One more coup", "下局为最后一局", "Ещё одна раздача", "Ancora un colpo"],
  shoe_over: ["End of the shoe", "本靴结束", "Шуз окончен", "Fine del sabot"],
  lost: ["Not live", "连接中断", "Нет связи", "Non in linea"],
  reconnecting: ["Reconnecting to the table", "正在重新连接", "Подключение к столу", "Riconnessione al tavolo"],
};

// What a side wager may turn on. # stands for the numbers.
const FACTS = {
  margin: ["margin #", "点差#", "разница #", "scarto #"],
  cards: ["# cards in all", "共#张牌", "всего карт:\u00a0#", "# carte in tutto"],
  player_total: ["Player totals #", "闲#点", "очков у Игрока:\u00a0#", "Punto fa #"],
  banker_total: ["Banker totals #", "庄#点", "очков у Банкира:\u00a0#", "Banco fa #"],
  player_cards: ["Player has # cards", "闲#张牌", "карт у Игрока:\u00a0#", "Punto ha # carte"],
  banker_cards: ["Banker has # cards", "庄#张牌", "карт у Банкира:\u00a0#", "Banco ha # carte"],
  winner_player: WORDS.player_wins,
  winner_banker: WORDS.banker_wins,
  winner_tie: WORDS.tie_wins,
  natural_true: ["natural", "天牌", "натуральная", "naturale"],
  natural_false: ["no natural", "无天牌", "без натуральной", "senza naturale"],
  player_pair_true: WORDS.player_pair,
  banker_pair_true: WORDS.banker_pair,
  player_pair_false: ["no Player pair", "闲无对", "без пары Игрока", "senza coppia Punto"],
  banker_pair_false: ["no Banker pair", "庄无对", "без пары Банкира", "senza coppia Banco"],
  player_suited_true: ["Player's first two suited", "闲首两张同花", "первые две Игрока одной масти", "prime due del Punto di un seme"],
  banker_suited_true: ["Banker's first two suited", "庄首两张同花", "первые две Банкира одной масти", "prime due del Banco di un seme"],
  player_suited_false: ["Player's first two unsuited", "闲首两张不同花", "первые две Игрока разных мастей", "prime due del Punto di semi diversi"],
  banker_suited_false: ["Banker's first two unsuited", "庄首两张不同花", "первые две Банкира разных мастей", "prime due del Banco di semi diversi"],
};

export let languages = ["en"];

/** The address's `lang` overrides the table's languages, for this screen. A region, as in zh-CN, is ignored. */
export function chooseLanguages(tables) {
  const asked = (new URLSearchParams(location.search).get("lang") || "").toLowerCase().split(/[\s,;]+/);
  const chosen = asked.map((tag) => tag.split(/[-_]/)[0]).filter((language) => LANGUAGES.includes(language));
  languages = [...new Set(chosen.length ? chosen : (tables || languages))].slice(0, 2);
  document.documentElement.lang = languages[0];
}

export const word = (key, language) => WORDS[key][LANGUAGES.indexOf(language)];

export const inEach = (words) => html("span", { class: "say" }, languages.map((lang) => html("span", { lang }, words(lang))));

export const say = (key) => inEach((language) => word(key, language));

export function condition({ fact, among }, language) {
  const [column, or] = [LANGUAGES.indexOf(language), word("or", language)];
  if (!FACTS[fact]) return among.map((value) => FACTS[`${fact}_${value}`][column]).join(or);
  const last = among[among.length - 1];
  const run = among.length > 2 && last - among[0] === among.length - 1;
  return FACTS[fact][column].replace("#", run ? `${among[0]}–${last}` : among.join(or));
}
