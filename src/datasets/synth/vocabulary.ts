// The words of synthetic pages. They need only look like English from a distance.

function split(words: string): string[] {
  return words.trim().split(/\s+/);
}

/** About two in five words of running text. The commonest are repeated. */
export const FUNCTION_WORDS = split(`
  the the the the the the the of of of of of and and and and in in in to to to a a a is was were
  for for with with that by as on at from be are or an this we not it has have had which been these
  than between after also all both can may will each their its our more most other such into during
  when where only but if no per over under within without however there they you should would
`);

export const CONTENT_WORDS = split(`
  analysis sample patient study result method model data level group effect cell protein gene
  expression treatment control response activity function structure system process value rate time
  number factor increase decrease change difference significant observed measured compared reported
  associated described obtained performed using based shown found used given following previous
  clinical experimental statistical average total mean range ratio risk age year month week day
  tissue blood serum dose acid water surface temperature pressure energy field density volume mass
  concentration distribution population frequency sequence region pathway receptor mechanism growth
  development production evaluation investigation identification characteristics relationship
  interaction approximately respectively particularly significantly therefore furthermore although
  high low large small long short new first second third final early late major minor single multiple
  positive negative normal specific general similar different important available additional primary
  company market revenue income expense cost price sales profit loss asset liability equity share
  capital cash tax interest credit debt fund investment dividend payment balance budget account
  operating financial annual quarterly current deferred net gross fiscal consolidated outstanding
  management board director employee customer supplier contract agreement policy plan program project
  service product brand quality safety security industry business office department division committee
  report review request approval meeting schedule proposal summary statement information research
  install remove connect select press open close check adjust replace ensure enter display switch
  cable panel device unit power signal input output button screen filter valve motor sensor network
  software memory file option setting mode error warning test step part type size length width weight
  area site line point case form table figure page section item list order source target limit index
  people public local national international community school health care education government law
  city road river land air light heat soil plant food paper metal glass fuel oil gas wood stone
  provide include require support suggest indicate remain reduce improve develop consider determine
  estimate identify maintain receive continue expect apply make take give show need work help keep
  equation parameter variable algorithm matrix vector theory solution boundary condition probability
  performance efficiency equipment material technology environment organization administration
  long-term follow-up well-known two-way high-risk cross-section non-linear baseline outcome trial
  evidence design approach technique procedure protocol survey score scale phase stage cycle layer
  key way use set end top job age fee gap map aim sum lot run yield quick joint zone exact equal
`);

export const SECTION_NAMES =
  `Introduction,Background,Methods,Materials and methods,Results,Discussion,
Conclusions,Statistical analysis,Acknowledgements,Study design,Limitations,Competing interests,Funding,
Overview,Summary,Results and discussion,Data collection,Participants,Outlook,Case report`.split(
    /,\s*/,
  );

export const FIELD_NAMES =
  `Name,Date,To,From,Subject,Address,City,State,Zip,Phone,Fax,Fax No.,Company,
Title,Department,Account No.,Amount,Quantity,Description,Project,Code,Brand,Approved by,Signature,cc,Re,
Date received,Number of pages,Comments,Type,Size,Total cost,Location,Contact,Reference,Purpose,Supplier,
Sample,Division,Due date,Requested by,Status,Item #,Dept.,Ext.,Attn,Region,Prepared by`.split(
    /,\s*/,
  );

export const MONTHS = split(
  'January February March April May June July August September October November December',
);

export const UNITS = split('(%) (%) (n) (mm) (kg) (years) (mg/L) (°C) (s) ($) (SD)');

/** Names are made of these, so that they are nobody's in particular. */
export const SYLLABLES = split(`
  al an ar bel bor cal dan del dor el en far gan hal har in jor kel kin lan lin lor mar mel mon nor
  ol par quin ran ros sel son tan ter ul van ver wen wick yar zen ko mi ta li do ra
`);
