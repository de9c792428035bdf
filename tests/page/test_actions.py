import pytest
from hypothesis import given
from hypothesis import strategies as st

from sitemine.page.html.parse import parse_document
from sitemine.urls.actions import action_in, is_administration, is_login_address
from sitemine.urls.identity import resolve

SITE = "https://site.test"
ACTIONS = """
/wp-login.php?action=logout /wp-admin/post.php?post=4&action=trash /?p=1&_wpnonce=ab12cd34ef
/comment.php?action=spamcomment&c=2 /comment.php?action=trashcomment /?add-to-cart=31
/cart/?remove_item=c4ca4238a0b923820dcc509a6f75849b /my-account/customer-logout/
/?wc-ajax=add_to_cart /index.php?title=Special:UserLogout&returnto=Tea /index.php/Special:UserLogout
/wiki/Special:UserLogout /index.php?title=Tea&action=rollback /index.php?title=Tea&action=watch
/?mobileaction=toggle_view /user/logout /?q=user/logout /flag/flag/bookmark/7?token=Ab3dEf9hIjKlMn0p
/node/12/delete /index.php?option=com_users&task=user.logout
/index.php?0123456789abcdef0123456789abcdef=1 /ucp.php?mode=logout /login/logout.php?sesskey=Xy12
/doku.php?do=logout /index.php?mylogout= /index.php?route=checkout/cart/add&product_id=4
/checkout/cart/add/product/4/form_key/Ab3dEf9h12/ /cart/add?id=77 /cart/clear /users/sign_out
/accounts/logout/ /logout /en/signout /Account/LogOff /logout.aspx /posts/7?_method=DELETE
/posts/7/upvote /posts/7/like /comments/delete/7 /vote?id=9&how=up /delete_post.php?id=3
/deleteComment?commentId=3 /unsubscribe?email=a@b.test /newsletter/unsubscribe
/unsubscribe/9f8e7d6c5b4a39281706 /account/delete /account/delete-account /blog/12/delete
/?page=logout /api/auth/signout /items?delete=5 /konto/l%C3%B6schen /d%C3%A9connexion
/panier/supprimer/3 /add-to-cart/5
/docs/delete.php?id=12 /documentation/logout.php /posts/delete/2001 /add-to-cart/blue-shirt/
/unsubscribe/jane@site.test /?page=delete&id=4 /cart/change?line=1 /order/cancel?id=5 /en-us/logout
/viewtopic.php?t=5&watch=topic&hash=1a2b3c4d /index.php?topic=1.0;action=lock /follow/812
""".split()
ACTIONS_IF_LOGGED_IN = """
/portal/logout /projects/tea/delete /delete-comment/12 /docs/12/delete /blog/my-post/delete/
/blog/2024/05/my-post/delete/ /posts/delete/my-post /logout.html /a/j_security_logout
/?delete_post=1 /topics/7/watch
""".split()
PAGES = """
/help/delete-account /help/account/delete /blog/how-to-delete-your-account /delete-account
/how-to-log-out /2023/05/12/delete/ /docs/sql/delete /docs/auth/logout /sql-delete.html
/commands/logout.html /reference/Map/delete /wiki/Vote /wiki/Delete_key /index.php/Trash /vote
/vote/2024 /tag/delete/ /category/trash/page/2 /questions/123/remove-duplicates
/t/delete-account/1234 /123/remove-stains /remove-stains?page=2 /?s=logout /search?q=delete
/search?q=logout /?s=user/logout /index.php?title=Tea&action=history
/index.php?title=Tea&action=edit /index.php?title=Logout /?action=address /?mode=deleted
/?mode=addons /?action=voters /?sort=votes /?annonce=123 /watch?v=Ab3dEf9h123
/list?pageToken=Ab3dEf9hIjKl /glossary?token=word /cart /checkout /account
/login?next=/account/delete /subscribe /add-ons/ /buy /market/12 /bans /products/trash-can-40l
/users/mark /index.php/User:Mark /members/trash-pandas /account/delete-your-account /vote.aspx
/watch/123456 /services/trash /index.php/Template:Delete
/topics/nonce /?method=get /?method=post /users/12/followers /civicrm/event?reset=1&id=4
/api/delete.html
""".split()


@pytest.mark.parametrize("path", ACTIONS)
def test_an_address_that_acts(path):
    assert action_in(SITE + path)
    assert action_in(SITE + path, has_credentials=True)


@pytest.mark.parametrize("path", ACTIONS_IF_LOGGED_IN)
def test_less_proof_is_needed_with_credentials(path):
    assert not action_in(SITE + path)
    assert action_in(SITE + path, has_credentials=True)


@pytest.mark.parametrize("path", PAGES)
def test_a_page_that_only_speaks_of_an_action(path):
    assert action_in(SITE + path, has_credentials=True) is None


@pytest.mark.parametrize(
    ("path", "expected"),
    [
        *((path, True) for path in ("/wp-admin/", "/blog/wp-admin/edit.php", "/en/admin/users")),
        *((path, True) for path in ("/administrator/index.php", "/admin.php", "/?do=admin")),
        *((path, False) for path in ("/about/administration/", "/docs/admin/", "/author/admin/")),
        *((path, False) for path in ("/jobs/backend", "/index.php/User_talk:Admin")),
        *((path, False) for path in ("/admin/backups.html", "/admin-assistant-job", "/tag/admin")),
    ],
)
def test_administration_areas(path, expected):
    assert is_administration(SITE + path) is expected


@pytest.mark.parametrize(
    ("path", "expected"),
    [
        *((path, True) for path in ("/wp-login.php?x=1", "/users/sign_in", "/oauth/authorize")),
        *((path, True) for path in ("/index.php?title=Special:UserLogin", "/ucp.php?mode=login")),
        *((path, False) for path in ("/docs/login", "/login-tips", "/?next=/login", "/?s=login")),
    ],
)
def test_login_addresses(path, expected):
    assert is_login_address(SITE + path) is expected


@pytest.mark.parametrize(
    ("attributes", "rel"),
    [
        ('data-method="delete" rel="nofollow"', "action nofollow"),
        ('data-turbo-method="post"', "action"),
        ("onclick=\"return confirm('Sure?')\"", "action"),
        ('data-confirm="Sure?"', "action"),
        ('onclick="document.forms.out.submit()"', "action"),
        ('hx-delete="/x"', "action"),
        ('data-nonce="ab12"', "action"),
        ('data-method="get"', ""),
        ('class="delete" onclick="track()"', ""),
    ],
)
def test_markup_that_marks_a_link_as_an_action(attributes, rel):
    (link,) = parse_document(SITE + "/", f'<a href="/x" {attributes}>X</a>'.encode()).links
    assert link.rel == rel


@given(st.lists(st.sampled_from([*"/?&=.:-_%é1", "delete", "logout", "id", "action", "php"])))
def test_any_address_gets_an_answer(pieces):
    url = resolve(SITE, f"{SITE}/{''.join(pieces)}")
    assert not action_in(url) or action_in(url, has_credentials=True)
    assert {is_administration(url), is_login_address(url)} <= {True, False}
