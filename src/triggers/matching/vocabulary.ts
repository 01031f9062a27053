// Classifies a word by how much it says about a subject. The lists are general
// English, Russian and Chinese, folded, and are not fitted to any set of skills.
import { stemWord } from "./stem.ts";

/** Words of grammar and of courtesy. */
const GRAMMAR_WORDS = joinWordList(`
a about above after again against all almost along already also although
always am among an and another any anyone anything are aren around as at be
because been before being below between both but by can cannot could couldn
d did didn do does doesn doing don done down during each either else enough
etc even ever every everything few for from further had has hasn have haven
having he hello help her here hers hey hi him his how however i if im in
instead into is isn it its itself just kind let lets like ll m many may
maybe me might mine more most much must my myself need needs neither never
no nor not nothing now of off oh ok okay on once one ones only onto or other
others our ours out over own per please quite rather re really s same shall
she should shouldn since so some someone something still such sure t than
thank thanks that the their theirs them then there these they thing things
this those though through thus to too under until up upon us ve very via
want wanted wants was wasn we well were what whatever when where whether
which while who whom whose why will with within without won would wouldn
yeah yes yet you your yours а без бы был была были было быть в вам вас весь
во вот все всего всех вы где да даваи для до его ее если есть еще же за
зачем здесь и из или им их к как какая какие какои когда которая которые
которыи кто ли либо меня мне мнои может можешь можно мои моя мы на над надо
нам нас наш наша не него нее нет ни них но ну нужен нужна нужно нужны о об
он она они оно от очень перед по под пожалуиста помоги после потом почему
при привет про с сам свои себя сеичас со спасибо так также такои там те тебя
тем теперь то тоже только тот тут ты у уже хочу чем через что чтобы эта эти
это этого этои этом этот эту я
了 个 也 他 们 你 再 吗 吧 呢 和 在 好 就 帮 很 我 把 是 的 给 请 谢 这 那 都
`);

/** Words that any request to a programmer has, whatever its subject. */
const WORK_WORDS = joinWordList(`
actually add argument back bad badly better break breaker bug call caller case
change check checker class code command comment const correct current default
delete different directory edit empty end error example exception expect fail
false file find first fix folder full function get getter give go good happen
import include issue issued issuer issuing keep know last line liner list
little log logger long longer look make mean message method miss move name new
newer newly next none null number object old older open option output parameter
part partly pass path place print problem put read reader remove rename replace
result return right run runner say see seem set setter show simple simpler
skill small smaller start starter stop string take tell test tester text think
time timer true truly try turn two type update updater use user value valued
variable version way work write writer wrong wrongly возьми вывод добавь
запусти измени используи исправь код метод новыи ошибка ошибку покажи проверь
работает сделаи создаи строка строку тест убери удали фаил фаила фаиле фаилы
функцию функция
一下 为什 什么 代码 使用 修改 函数 可以 失败 如何 怎么 文件 测试 添加 用户 运行 错误 需要 问题
`);

/** Other words in daily use. */
const EVERYDAY_WORDS = joinWordList(`
able accept access account across act action active ad address admin advice age
agent alert align allow amount analysis analytics analyze answer api app appear
apply approach approve architecture archive area array art article ask asset
assign assume attach attempt attribute audio audit author auto automatic
available avoid background backup balance bar base basic batch begin behavior
best big bigger bill bit black blank block blocker blog blue board body book
boot bottom box brainstorm branch brand brief briefly bring broken browse
browser budget build builder bump business button buy buyer cache calendar
cancel cancelled capture card care career carry cart catch category cause cell
center certain chain chance channel chapter character chart chat child choice
choose city clean cleaner cleanly cleanup clear clearer clearly cli click
client clone close closely closer cloud coach collect color column combine come
commit common community company compare compile complete complex component
compute concept condition config configure confirm conflict connect consider
console constant contact contain content context continue continued continuing
control controlled controller controlling conversation convert copy core cost
count counter course cover crash create critique custom customer cut cycle
daily dark dashboard data database date day deal debug debugger decide decision
deep deeper deeply define demo depend dependency deploy describe description
design detail detect develop development device diagnose diagram diff differ
direct disable discover discuss display doc docs doctor document documentation
domain double download draft draw drawer drive driver drop due duplicate
earlier early easier easily easy effect element email enable engine ensure
enter entire entry environment equal equally estimate evaluate event exact
exactly exist exit expand experiment explain explore export express extend
extra extract face fact fall family fast faster feature feed feedback feel
fetch field figure fill filler filter final finally finish fit flag flow focus
follow font food force form format formatter former forward frame free freely
fresh freshly friend front future game gather general generate global goal
graph great greater green grid group grow growth guess guide half hand handle
handler handoff hard harder head header health hear heavier heavily heavy hide
high higher highly history hit hold holder home hook host hour hourly house
human icon id idea ignore image implement important improve index indexer info
information init initial inline input insert inside inspect install instance
interface internal interview investigate item job join jump key label labelled
language large larger late later launch layer layout lead learn learner least
leave left legal length less lesson letter level library license life light
lighter lightly limit limiter linear link lint linter live load loader local
locally location lock logic login loop lose lot low lower machine mail main
maintain major manage manager manual map mapper mark marker market marketing
master match matcher math matter max measure media meet meeting member memory
mention menu merge middle migrate migration mind minute mobile mock mode model
modify module moment money monitor month monthly morning multiple music native
near nearly network news nice night nightly node normal note notice notion
offer office onboarding operation optimize optional order organize original
outline outside overview owner pack package page pager paint pair panel paper
parent parse parser paste patch pattern pause pay people percent perform
performance period person phone photo pick picker picture piece pipeline plain
plainly plan planner platform play plot plugin point pointer policy polish poor
poorly popular port position possible post power practice prefer preferred
preferring prepare present press prettier pretty prevent preview previous price
pricing private probably process produce product production profile program
progress project prompt proper property prototype provide public publish pull
purpose push quality query question queue queued quick quickly quote raise
random range rate raw reach ready real reason receive recent record red reduce
reducer refactor refer reference referrer referring refresh regular relate
release rely remember remote render repeat reply repo report repository request
require research reset resolve resource respond response rest restart restore
resume retry reuse revert review rewrite risk role room root round route router
row rule safe safely safer sale sample save scale scan scanner schedule schema
school scope score scorer screen script scroll search second secret section
secure security select self send sender sense sentence separate series serve
server service session setting setup shape share sheet shell shift ship shop
short shorter side sign signal similar single site size skip slack sleep slide
slow slower smart social software solution solve sort sound source space speak
speaker spec special specific speed spell spend split stack stage standard
state status stay step storage store story strategy stream structure study
stuff style subject submit success suggest summarize summary support switch
symbol sync system tab table tag talk target task teach teacher team template
term terminal theme three throw ticket tidy tip title today todo together token
tomorrow tool top topic total touch trace track tracker train trainer transfer
transferred translate travel tree trend triage trigger trip trouble trust tune
understand undo unit upgrade upload url usage usual usually valid validate
verifier verify video view viewer visit visual voice wait walk warn warning
watch watcher water weather web website week weekly weight welcome white whole
wide widely wider win window winner word worker workflow world worth wrap
wrapper year yesterday zero
`);

/** A `special` word is on none of the lists, and so says the most. */
export type WordClass = "grammar" | "work" | "everyday" | "special";

export function classifyWord(word: string): WordClass {
  if (GRAMMAR_WORDS.includes(` ${word} `)) return "grammar";
  if (hasWord(WORK_WORDS, word)) return "work";
  return hasWord(EVERYDAY_WORDS, word) ? "everyday" : "special";
}

/** An English word with an ending is in Latin letters, and ends in a consonant or `ly`. */
const MAY_BE_INFLECTED = /^[a-z]+(?:[^aeiouy]|ly)$/;
/** `videos` is a form of `video`, but `redis` is not one of `red`. */
const VOWEL_AND_S = /[aiou]s$/;

/** The lists have few inflected English forms, so those are found by their stem. */
function hasWord(list: string, word: string): boolean {
  if (list.includes(` ${word} `)) return true;
  if (!MAY_BE_INFLECTED.test(word)) return false;
  const stem = stemWord(word);
  if (stem === word) return false;
  return findListedWords(list, stem).some((listed) => {
    if (VOWEL_AND_S.test(word)) return word === `${listed}s`;
    return listed === stem || stemWord(listed) === stem;
  });
}

function findListedWords(list: string, prefix: string): string[] {
  const words = [];
  let at = list.indexOf(` ${prefix}`);
  while (at >= 0) {
    words.push(list.slice(at + 1, list.indexOf(" ", at + 1)));
    at = list.indexOf(` ${prefix}`, at + 1);
  }
  return words;
}

/** Searching a string for a prompt's few words is faster than building a set. */
function joinWordList(list: string): string {
  return list.replaceAll("\n", " ");
}
