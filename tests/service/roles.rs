//! Every route, as every role.

use std::collections::BTreeSet;

use reqwest::Method;
use serde_json::json;

use crate::harness::*;

/// Who gets past the door. s: a stranger with no account. v: a viewer with one. f, p: each side. r: a replaced
/// player. x: another event's organiser. o: the organiser, who plays French. u: his deputy, the umpire.
/// Bodies are senseless, so that whoever is let in changes nothing. The last line does.
const DOORS: &str = "
    get  /healthz                                  svfprxou
    get  server-key                                svfprxou
    get  openapi.json                              svfprxou
    get  schemas/{format}                          svfprxou
    get  examples/{name}                           svfprxou
    get  public-games                              svfprxou
    get  public-tournaments                        svfprxou
    get  rulebooks/{id}                            svfprxou
    post invitations/accept                        svfprxou
    post links/accept                              svfprxou
    post table-checks                              svfprxou
    post army-sheets                               svfprxou
    post setups                                    vfprxou
    get  setups/{key}                              -
    post setups/{key}                              -
    post links/mail                                svfprxou
    post mail/{token}                              -
    post letters/{token}/renewal                   -
    post mail                                      -
    post accounts                                  -
    post accounts/{id}/links                       p
    get  me                                        vfprxou
    post me                                        vfprxou
    post me/keys                                   vfprxou
    post me/links                                  vfprxou
    post me/spare-link                             vfprxou
    post me/links/{link}/cancellation              vfprxou
    post me/address                                vfprxou
    get  me/webhooks                               vfprxou
    post me/webhooks                               vfprxou
    get  undelivered                               vfprxou
    post undelivered                               vfprxou
    get  events                                    vfprxou
    post rulebooks                                 vfprxou
    get  rulebooks                                 vfprxou
    post rulebook-checks                           vfprxou
    post rulebooks/{id}/removal                    vfprxou
    get  rulebooks/{id}/versions                   vfprxou
    post rulebooks/{id}/sharing                    -
    post rulebooks/{id}/sharing/removal            -
    post imports                                   vfprxou
    post inspections                               vfprxou
    post trials                                    svfprxou
    post records                                   vfprxou
    get  club                                      svfprxou
    post club                                      -
    get  members                                   vxou
    post members                                   -
    post member-sheets                             -
    get  members/{member}                          -
    post members/{member}                          -
    post members/{member}/links                    -
    get  join-requests                             -
    post join-requests                             svfprxou
    post join-requests/{request}                   -
    get  shelf                                     vxou
    post shelf/files                               -
    post shelf/readings                            -
    post shelf/removal                             -
    get  shelf/battles/{battle}/picture.png        -
    get  shelf/battles/{battle}/scenario           -
    get  challenges                                vxou
    post challenges                                vxou
    post challenges/{challenge}                    -
    get  ladder                                    vxou
    get  results                                   vxou
    get  results.csv                               vxou
    post results                                   vxou
    post results/{result}                          -
    post results/{result}/withdrawal               -
    get  result-reports                            vxou
    post result-reports/{report}                   -
    get  games                                     vfprxou
    post games                                     vfprxou
    get  tournaments                               vfprxou
    post tournaments                               vfprxou
    post roster-checks                             vfprxou
    get  tournaments/{id}                          fpou
    get  tournaments/{id}/standings.csv            fpou
    get  tournaments/{id}/standings.txt            fpou
    post tournaments/{id}/entrants                 ou
    post tournaments/{id}/entrants/new             ou
    post tournaments/{id}/entrants/{entrant}       ou
    post tournaments/{id}/rounds                   ou
    post tournaments/{id}/rounds/{round}/cancellation ou
    post tournaments/{id}/scoring                  ou
    get  tournaments/{id}/totals                   ou
    get  tournaments/{id}/record                   ou
    get  tournaments/{id}/audit                    ou
    post tournaments/{id}/deputies                 o
    get  games/{id}                                fpou*
    get  games/{id}/map                            fpou*
    get  games/{id}/history                        fpou*
    get  games/{id}/story                          fpou*
    get  games/{id}/story?view=french              fou
    get  games/{id}/turns                          fpou*
    get  games/{id}/rulebook                       fpou*
    get  games/{id}/position                       fpou*
    get  games/{id}/score                          fpou*
    get  games/{id}/reports/{seq}                  fpou*
    get  games/{id}/moves/{seq}                    fpou*
    get  games/{id}/moves/{seq}?view=prussian      pu
    get  games/{id}/position?view=french           fou
    get  games/{id}/reports/{seq}?view=prussian    pu
    get  games/{id}/reports/{seq}?view=umpire      u
    get  games/{id}/turns/{seq}/files/{name}       fou
    get  games/{id}/briefing                       fpou
    get  games/{id}/night-map.png                  fo
    post games/{id}/turns                          svfprxou
    post games/{id}/check                          fpo
    get  games/{id}/orders                         fpo
    get  games/{id}/conversation                   fpou
    post games/{id}/conversation                   fpo
    get  games/{id}/held-save                      fpo
    post games/{id}/held-save                      fpo
    get  games/{id}/drafts                         fpo
    post games/{id}/drafts                         fpo
    get  games/{id}/drafts/{draft}                 fo
    post games/{id}/publicity                      fpo
    post games/{id}/rulebook                       fpou
    get  games/{id}/agreements                     fpou
    post games/{id}/agreements                     fpou
    get  games/{id}/flags                          -
    get  games/{id}/clock                          fpou
    post games/{id}/clock                          fpou
    get  games/{id}/needs                          fpou
    get  games/{id}/findings                       fpou
    post games/{id}/findings                       fpou
    post games/{id}/time                           fpo
    post games/{id}/undo                           fpou
    post games/{id}/result                         fpou
    post games/{id}/seats/{seat}/replacement       u
    post games/{id}/seats/{seat}/links             u
    get  games/{id}/record                         u
    post games/{id}/audit                          u
    post games/{id}/concession                     fpo";

/// All that the link in a letter opens while its game runs, besides what a stranger may use.
const BY_LETTER: &str = "
    get  games/{id} map history story turns rulebook position score reports/{seq} moves/{seq} turns/{seq}/files/{name}
    get  briefing night-map.png orders drafts held-save agreements clock findings needs conversation
    post check held-save conversation publicity rulebook agreements clock findings time undo result concession";

#[test]
fn a_letters_link_opens_only_the_routes_of_its_seat() {
    let game = crate::by_reply::ByReply::refereed();
    game.reply(crate::by_reply::FRENCH, "", &[("turn.json", &example_move(1))]);
    let letters = game.letters_to(crate::by_reply::FRENCH);
    let token =
        crate::by_letter::token_in(letters.iter().find(|letter| letter.text.contains("?letter=")).unwrap());
    let mut opened = BTreeSet::new();
    for door in DOORS.trim().lines().map(|line| line.split_whitespace().collect::<Vec<_>>()) {
        let places = [("{id}", game.id()), ("{seq}", "1"), ("{seat}", "1"), ("{name}", "turn.json")];
        let route = places.iter().fold(door[1].to_owned(), |route, (from, to)| route.replace(from, to));
        let request = game.server.request(door[0].to_uppercase().parse().unwrap(), &route, Some(&token));
        let request =
            match ["/check", "/drafts", "imports", "inspections"].iter().any(|end| route.ends_with(end)) {
                true => request.multipart(reqwest::blocking::multipart::Form::new().text("file", "x")),
                false => request.body("["),
            };
        let is_own_view = route.ends_with("view=french");
        if !door[2].starts_with('s')
            && !is_own_view
            && ![401, 403, 404].contains(&request.send().unwrap().status().as_u16())
        {
            opened.insert((door[0], door[1].trim_start_matches("games/{id}/")));
        }
    }
    let lines = BY_LETTER.trim().lines().map(|line| line.trim().split_once(' ').unwrap());
    let allowed =
        lines.flat_map(|(method, routes)| routes.split_whitespace().map(move |route| (method, route)));
    assert_eq!(opened, allowed.collect());
}

/// A `*` lets everyone in once the game is public.
#[test]
fn each_route_lets_in_exactly_the_roles_that_it_should() {
    let server = Server::shared();
    let [organiser, umpire, viewer, other] =
        ["Example O", "Example U", "Example V", "Example X"].map(|name| server.account(name));
    super::tournaments::start(server, &other, "swiss", "Example\n".into());
    let event = super::tournaments::start(
        server,
        &organiser,
        "own",
        "Name,Email\nExample O,example-o@example.org\nExample R,\n".into(),
    );
    let id_of = |token: &str| server.get("me", Some(token)).expect(200)["id"].as_str().unwrap().to_owned();
    server.post(&format!("{event}/deputies"), Some(&organiser), json!({"add": id_of(&umpire)})).expect(200);
    let game = &server
        .post(&format!("{event}/rounds"), Some(&organiser), json!({"round": 1, "pairings": [[1, 2]]}))
        .expect(201)["games"][0];
    let replaced = server.join(&game["seats"][0], None);
    let as_umpire = |tail: &str, body| {
        server.post(&format!("games/{}{tail}", replaced.game), Some(&umpire), body).expect(200)
    };
    let prussian = server.join(&as_umpire("/seats/2/replacement", json!({"name": "Example P"})), None);
    let link = as_umpire("/seats/1/links", json!({}));
    let french = server.join(&json!({"invitation": link["link"].as_str().unwrap().rsplit('/').next()}), None);
    server.play(&french, &example_move(1)).expect(201);
    let form = || reqwest::blocking::multipart::Form::new().text("file", "x");
    let draft = Answer::to(
        server
            .request(Method::POST, &format!("games/{}/drafts", french.game), Some(&french.token))
            .multipart(form()),
    )
    .expect(200);
    let book =
        Answer::to(server.request(Method::POST, "rulebooks", Some(&viewer)).body("extends = ['nhwc']"))
            .expect(201);

    let tokens = [
        None,
        Some(&viewer),
        Some(&french.token),
        Some(&prussian.token),
        Some(&replaced.token),
        Some(&other),
        Some(&organiser),
        Some(&umpire),
    ];
    let places = [
        ("games/{id}", format!("games/{}", french.game)),
        ("tournaments/{id}", event),
        ("accounts/{id}", format!("accounts/{}", id_of(&prussian.token))),
        ("{id}", book["id"].as_str().unwrap().into()),
        ("examples/{name}", "examples/the-mill-at-dusk".into()),
        ("{name}", "turn.json".into()),
        ("{draft}", draft[0]["id"].to_string()),
        ("{format}", "turn".into()),
    ];
    let doors: Vec<_> =
        DOORS.trim().lines().map(|line| line.split_whitespace().collect::<Vec<_>>()).collect();
    for is_public in [false, true] {
        for door in doors.iter().take(doors.len() - usize::from(!is_public)) {
            let route = places.iter().fold(door[1].to_owned(), |route, (from, to)| route.replace(from, to));
            let route = ["{seq}", "{seat}", "{entrant}", "{token}", "{link}", "{round}"]
                .iter()
                .fold(route, |route, name| route.replace(name, "1"));
            let is_let_in = |(_, token): &(char, Option<&String>)| {
                let request = server.request(
                    door[0].to_uppercase().parse().unwrap(),
                    &route,
                    token.map(String::as_str),
                );
                let takes_files = ["/check", "/drafts", "/turns", "imports", "inspections", "trials"]
                    .iter()
                    .any(|end| route.ends_with(end));
                let request = match (door[0], takes_files) {
                    ("get", _) => request,
                    (_, true) => request.multipart(form()),
                    (_, false) => request.body("["),
                };
                let status = request.send().unwrap().status().as_u16();
                assert!(status < 500, "{route}");
                ![401, 403, 404].contains(&status)
            };
            let let_in: String =
                "svfprxou".chars().zip(tokens).filter(is_let_in).map(|(role, _)| role).collect();
            let expected = if is_public && door[2].ends_with('*') {
                "svfprxou"
            } else {
                door[2].trim_matches(['*', '-'])
            };
            assert_eq!(let_in, expected, "{} {}, public: {is_public}", door[0], door[1]);
        }
        [&french, &prussian]
            .iter()
            .for_each(|player| drop(server.act(player, "/publicity", json!({"public": true})).expect(200)));
    }

    let tried: BTreeSet<_> =
        doors.iter().map(|door| format!("{} {}", door[0], door[1].split('?').next().unwrap())).collect();
    let api = server.get("openapi.json", None).expect(200);
    let paths = api["paths"].as_object().unwrap().iter();
    let routes = paths.flat_map(|(path, methods)| {
        methods
            .as_object()
            .unwrap()
            .keys()
            .map(move |method| format!("{method} {}", path.trim_start_matches("/api/v1/")))
    });
    assert_eq!(routes.collect::<BTreeSet<_>>(), tried);
}
