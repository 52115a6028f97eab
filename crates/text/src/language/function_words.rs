//! Common function words that NLTK's short stop lists leave out. The long lists that have them
//! also have words such as "research" and "system", which topics need.

pub(super) fn beyond_the_list(code: &str) -> &'static str {
    match code {
        "en" => {
            "across actually almost along already also although always among amongst another \
             anybody anyone anything anyway anywhere around away became become becomes behind \
             besides beyond cannot cant could despite didnt doesnt done dont eg either else \
             elsewhere enough etc even ever every everybody everyone everything everywhere except \
             get gets getting go goes going gone got hence however ie im indeed instead isnt ive \
             least less let like made make makes many may maybe might much must neither never \
             nevertheless nobody none nothing often one ones onto others otherwise per perhaps \
             quite rather really said say says seem seemed seems several shall since somebody \
             somehow someone something sometimes somewhere still thats therefore though three \
             throughout thus together toward towards two unless upon us versus via vs well went \
             whatever whenever whereas wherever whether whoever whose within without would yes yet"
        }
        "de" => {
            "ab allein allerdings außer außerdem beide beiden beim bereits bisher bzw dabei dadurch \
             dafür dagegen daher damals danach daran darauf daraus darf darin darüber darum \
             darunter davon davor deren deshalb deswegen drei dürfen eben ebenfalls ebenso eher \
             eigentlich einfach erst etwa fast ganz gar geben gegenüber geht gerade gibt gleich \
             hast hätte hätten heute ihm immer innerhalb ins ja je jedoch jemand kaum kommen kommt \
             konnte konnten könnten lassen lässt macht mal mehr mehrere möchte müssen musste \
             nachdem neben nein nie niemand obwohl oft sagt sagte schon sei seien seit sogar \
             sollen sollten somit sowie sowohl statt trotz trotzdem viele vielen vielleicht wann \
             wäre wären warum wegen wem wen wenig weniger wer wobei wohl worden wurde wurden \
             zuerst zunächst zwei"
        }
        "es" => {
            "acá además ahí ahora alguien algún alguna alguno allá allí ambos aquel aquella \
             aquellos aquí así aun aún aunque bajo bien cada casi cómo cuál cuales cualquier \
             cuándo cuanto cuya cuyo debe deben decir dentro después dice dijo dónde dos entonces \
             haber hace hacen hacer hacia hizo incluso luego mediante menos mientras misma mismo \
             mucha muchas nadie ningún ninguna nunca podría puede pueden pues quién según ser si \
             sido siempre siendo sino solo sólo tal tampoco tan tener toda todas todavía tras tres \
             usted ustedes va vamos van varias varios veces vez"
        }
        "fr" => {
            "afin ainsi alors après assez aucun aucune aujourd auquel aussi autre autres avant avoir \
             beaucoup bien ça car ceci cela celle celles celui cependant cet cette ceux chaque chez \
             comme comment contre déjà depuis dès deux doit donc dont elles encore enfin ensuite \
             entre être faire fait faut hui ici jamais jusqu là laquelle lequel leurs lors lorsqu \
             lorsque moins non oui où parce parmi pendant peu peut peuvent plus plusieurs pourquoi \
             puis quand quel quelle quelque quelques quoi rien sans selon si souvent sous tant \
             toujours tous tout toute toutes très trop va vers"
        }
        "it" => {
            "alcune alcuni allora altra altre altri altro ancora avere ciò cioè così dopo due dunque \
             durante essere fare fatto fino fra già inoltre invece mai meno mentre molti molto \
             oltre ogni ora oppure però poco poi possono proprio può qualche quali quando qui \
             quindi sempre senza solo sotto stata stati stato stesso tanto tutta tutte"
        }
        "pt" => {
            "agora ainda além algum alguma algumas alguns antes apenas após aqui assim bem cada \
             contra desde dessa desse desta deste dois duas durante embora enquanto então fazer \
             menos muitas muitos nada nessa nesse nesta neste nunca onde outra outras outro outros \
             pode podem pois porém porque sempre sendo sido sob sobre tão têm ter toda todas todo \
             todos tudo vai vez"
        }
        "nl" => {
            "alle alleen ander binnen daarom echter elke enkele gaan gaat hadden hen hoewel jij \
             jullie komen komt kunt maken moeten nooit onze sinds steeds terwijl tijdens tussen \
             twee vaak vanaf via volgens vooral waar waarom wanneer we weer wel welke werden wij \
             zeer zelfs zoals zouden zullen"
        }
        "ru" => {
            "будут весь всё всем ещё её именно каждый которая которого которое которой котором \
             которые который которых кроме лишь могут нам наш однако около оно очень пока поэтому \
             свои своей своих среди также такие таким того эта этим этих это является"
        }
        _ => "",
    }
}
